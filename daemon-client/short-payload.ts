const LONGEST_STRING = 2000;
const LONGEST_SUBJECT = 64 * 1024;
const MOST_SUBJECT_BYTES = 1024 * 1024;
const MOST_OTHER_BYTES = 512 * 1024;
const MOST_FIELDS = 32;

const ASKING_EVENTS = new Set(['PermissionRequest', 'Elicitation', 'permission_request', 'question']);
const SUBJECT_FIELDS = ['tool_input', 'message'];

type Fields = Record<string, unknown>;

/** Claude Code and Codex name the event in one field, and Caco's extension for pi in another. */
export function eventOf(payload: unknown): string {
  const event = isFields(payload) && (payload.hook_event_name ?? payload.event);
  return typeof event === 'string' ? event : '';
}

/** A hook's payload in less than 2 MiB. What the operator is asked about stays whole up to 64 KiB. */
export function shortPayload(payload: unknown): Fields {
  if (!isFields(payload)) return {};
  const asks = ASKING_EVENTS.has(eventOf(payload)) || payload.tool_name === 'request_user_input';
  const subject = asks && SUBJECT_FIELDS.find((name) => name in payload);
  if (!subject) return shortFields(payload);
  return {...shortFields({...payload, [subject]: null}), [subject]: shortSubject(payload[subject])};
}

function shortFields(fields: Fields): Fields {
  const json = stringify(fields, (text) => text.slice(0, LONGEST_STRING));
  const short = JSON.parse(json) as Fields;
  if (Buffer.byteLength(json) <= MOST_OTHER_BYTES) return short;

  // Only a tool's input or output is so large, and the plain fields still say what happened.
  const plain = Object.entries(short).filter(([name, value]) => typeof value !== 'object' && name.length < 100);
  return Object.fromEntries(plain.slice(0, MOST_FIELDS));
}

function shortSubject(subject: unknown): unknown {
  const json = stringify(subject ?? null, cut);
  return Buffer.byteLength(json) <= MOST_SUBJECT_BYTES ? JSON.parse(json) : cut(json);
}

/** The mark takes the text over the limit, which is how the daemon knows that it is not whole. */
function cut(text: string): string {
  return text.length > LONGEST_SUBJECT ? `${text.slice(0, LONGEST_SUBJECT)}…` : text;
}

function stringify(value: unknown, shorten: (text: string) => string): string {
  return JSON.stringify(value, (_key, part: unknown) => (typeof part === 'string' ? shorten(part) : part));
}

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

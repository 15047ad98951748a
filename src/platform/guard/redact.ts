/** Anything shorter would turn up in ordinary text. */
const SHORTEST_SECRET = 8;

const COLOR = String.raw`\x1b\[[\d;:]*m`;
const MARGIN = `(?:[ │]|${COLOR}){0,200}`;
/** What a terminal puts inside a word: a change of colour, or the end of one row and the start of the next. */
const GAP = String.raw`(?:${MARGIN}\n${MARGIN}|(?:${COLOR}){1,8})`;
const GAP_HERE = new RegExp(GAP, 'y');
const CUT_HERE = new RegExp(String.raw`${GAP}? ?(…|\.\.\.)`, 'y');

/**
 * Each with a pattern for its start. Longest first, so that no secret leaves the rest of a longer one in view. One that
 * was replaced stays a secret.
 */
let secrets = new Map<string, RegExp>();

/** From now on this process hides the text in all that it redacts. */
export function rememberSecret(secret: string): void {
  // A terminal shows it a line at a time, and the log as JSON.
  const forms = secret.split(/\r?\n/).flatMap((line) => [line.trim(), JSON.stringify(line.trim()).slice(1, -1)]);
  const added = forms.filter((form) => form.length >= SHORTEST_SECRET && !secrets.has(form));
  const all = [...secrets, ...added.map((form) => [form, startOf(form)] as const)];
  secrets = new Map(all.sort(([one], [other]) => other.length - one.length));
}

function startOf(secret: string): RegExp {
  const characters = secret.slice(0, SHORTEST_SECRET).split('');
  return new RegExp(characters.map((each) => each.replace(/[$()*+.?[\\\]^{|}]/, '\\$&')).join(`${GAP}?`), 'g');
}

export function looksSecret(variable: string): boolean {
  return /(KEY|TOKEN|SECRET|PASSWORD|PASSPHRASE|CREDENTIALS?|HEADERS)(_|$)/i.test(variable);
}

/** Hides the secrets that were remembered, and nothing else. A screen keeps its rows and colours. */
export function redactSecrets(text: string): string {
  return [...secrets].reduce((rest, [secret, start]) => without(secret, start, rest), text);
}

function without(secret: string, start: RegExp, text: string): string {
  let [result, done] = ['', 0];
  for (const {index, 0: found} of text.matchAll(start)) {
    const end = index < done ? undefined : endOf(secret, text, index + found.length);
    if (end === undefined) continue;
    const gaps = text.slice(index, end).match(new RegExp(GAP, 'g')) ?? [];
    result += `${text.slice(done, index)}***${gaps.join('')}`;
    done = end;
  }
  return result + text.slice(done);
}

/** Follows a secret from just after its start, to its end or to the ellipsis with which a CLI has cut it short. */
function endOf(secret: string, text: string, from: number): number | undefined {
  const lengthAt = (pattern: RegExp, at: number) => Object.assign(pattern, {lastIndex: at}).exec(text)?.[0].length ?? 0;
  let at = from;
  for (const character of secret.slice(SHORTEST_SECRET).split('')) {
    const next = at + lengthAt(GAP_HERE, at);
    if (text[next] !== character) return lengthAt(CUT_HERE, at) > 0 ? at : undefined;
    at = next + 1;
  }
  return at;
}

/** The same, for every text in a value that came as JSON. */
export function redactSecretsIn(value: unknown): unknown {
  if (secrets.size === 0 || value === undefined) return value;
  const hide = (_key: string, inner: unknown) => (typeof inner === 'string' ? redactSecrets(inner) : inner);
  return JSON.parse(JSON.stringify(value, hide));
}

/** Hides the credentials of every HTTP or HTTPS URL in a text, and the secrets that were remembered. */
export function redactUrls(text: string): string {
  return redactSecrets(text).replace(/\b(https?:\/\/)[^\s/]+@/gi, '$1***@');
}

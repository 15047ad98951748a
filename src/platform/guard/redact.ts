/** Anything shorter would turn up in ordinary text. */
const SHORTEST_SECRET = 8;

/** The pattern of a longer one would be too large, so it is hidden only where it stands unbroken. */
const LONGEST_WRAPPED = 512;

const COLOR = String.raw`\x1b\[[\d;:]*m`;
const MARGIN = `(?:[ │]|${COLOR}){0,200}`;
/** What a terminal puts inside a word: a change of colour, or the end of one row and the start of the next. */
const GAP = String.raw`(?:${MARGIN}\n${MARGIN}|(?:${COLOR}){1,8})`;

/** Longest first, so that no secret leaves the rest of a longer one in view. One that was replaced stays a secret. */
let secrets = new Map<string, RegExp | string>();

/** From now on this process hides the text in all that it redacts. */
export function rememberSecret(secret: string): void {
  // A terminal shows it a line at a time, and the log as JSON.
  const forms = secret.split(/\r?\n/).flatMap((line) => [line.trim(), JSON.stringify(line.trim()).slice(1, -1)]);
  const added = forms.filter((form) => form.length >= SHORTEST_SECRET && !secrets.has(form));
  const all = [...secrets, ...added.map((form) => [form, patternOf(form)] as const)];
  secrets = new Map(all.sort(([one], [other]) => other.length - one.length));
}

function patternOf(secret: string): RegExp | string {
  if (secret.length > LONGEST_WRAPPED) return secret;
  const characters = [...secret].map((character) => character.replace(/[$()*+.?[\\\]^{|}]/, '\\$&'));
  return new RegExp(characters.join(`${GAP}?`), 'g');
}

export function looksSecret(variable: string): boolean {
  return /(KEY|TOKEN|SECRET|PASSWORD|PASSPHRASE|CREDENTIALS?|HEADERS)(_|$)/i.test(variable);
}

/** Hides the secrets that were remembered, and nothing else. A screen keeps its rows and colours. */
export function redactSecrets(text: string): string {
  const hidden = (found: string) => `***${found.match(new RegExp(GAP, 'g'))?.join('') ?? ''}`;
  return [...secrets.values()].reduce<string>((rest, pattern) => rest.replaceAll(pattern, hidden), text);
}

/** The same, for every text in a value that came as JSON. */
export function redactSecretsIn(value: unknown): unknown {
  if (secrets.size === 0 || value === undefined) return value;
  const hide = (_key: string, inner: unknown) => (typeof inner === 'string' ? redactSecrets(inner) : inner);
  return JSON.parse(JSON.stringify(value, hide));
}

/** Hides the credentials of every URL in a text, and the secrets that were remembered. */
export function redactUrls(text: string): string {
  return redactSecrets(text).replace(/\b(https?:\/\/)[^\s/]+@/gi, '$1***@');
}

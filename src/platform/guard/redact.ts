/** Anything shorter would turn up in ordinary text. */
const SHORTEST_SECRET = 8;

/** Longest first, so that no secret leaves the rest of a longer one in view. One that was replaced stays a secret. */
let secrets: string[] = [];

/** From now on this process hides the text in all that it redacts. */
export function rememberSecret(secret: string): void {
  // A terminal shows it a line at a time, and the log as JSON.
  const forms = secret.split(/\r?\n/).flatMap((line) => [line.trim(), JSON.stringify(line.trim()).slice(1, -1)]);
  const known = new Set([...secrets, ...forms.filter((form) => form.length >= SHORTEST_SECRET)]);
  secrets = [...known].sort((one, other) => other.length - one.length);
}

export function looksSecret(variable: string): boolean {
  return /(KEY|TOKEN|SECRET|PASSWORD|PASSPHRASE|CREDENTIALS?|HEADERS)(_|$)/i.test(variable);
}

/** Hides the secrets that were remembered, and nothing else. */
export function redactSecrets(text: string): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, '***'), text);
}

/** Hides the credentials of every URL in a text, and the secrets that were remembered. */
export function redactUrls(text: string): string {
  return redactSecrets(text).replace(/\b(https?:\/\/)[^\s/]+@/gi, '$1***@');
}

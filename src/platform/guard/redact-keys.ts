import {redactUrls} from './redact.ts';

const HIDDEN = '***';

/** A word after `Bearer`, or after a label such as `api_key=` or `API key provided:`. */
const LABELLED = /(\bbearer\s+|(?:key|token|secret|password)(?: provided| is)?["']?\s*[:=]\s*["']?)[^\s"',&]+/gi;
const PREFIXED = /\b(?:(?:sk|pk|rk|gsk|xai|hf|gh[opsu])[-_]|AIza|AKIA|eyJ)[\w*.-]{6,}/g;
const LONG_WORD = /[\w+=-]{20,}/g;

/** Hides whatever looks like a key in a provider's message. It would rather hide an ID than show a key. */
export function redactKeys(text: string): string {
  return redactUrls(text)
    .replace(LABELLED, `$1${HIDDEN}`)
    .replace(PREFIXED, HIDDEN)
    .replace(LONG_WORD, (word) => (looksRandom(word) ? HIDDEN : word));
}

/** A model's name is long too, but is made of short parts in lower case. */
function looksRandom(word: string): boolean {
  const isUuid = /[\da-f]{8}(-[\da-f]{4}){3}/i.test(word);
  return isUuid || /[^_-]{16}/.test(word) || [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(word));
}

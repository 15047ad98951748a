import {redactKeys} from '../guard/redact-keys.ts';
import {inBrief} from './reports.ts';
import type {Report, Trouble} from './runtime.ts';

const LONGEST_DETAIL = 200;

/** An HTTP status where the CLIs put one: first in the message, or after a word that announces it. */
const STATUS = /(?:^|\b(?:status|code|error|http)\W{1,3})([45]\d\d)\b/i;

const MODEL_MISSING = [
  /model_not_(?:found|supported|available)|\b(?:unknown|invalid|unsupported|no such) model\b(?! (?:param|output|resp))/i,
  /\bmodel\b.{0,100}\b(?:not exist|not found|not (?:available|allowed|enabled)|(?:been|is) (?:deprecated|retired))/i,
  /\bmodel is not supported|\b(?:not have|no|not allowed to) (?:access|use)(?: to)?(?: the| this)? model\b/i,
  /not_found_error.{0,40}\bmodel:/i,
];
const LIMITED =
  /rate.?limit|too many requests|usage.limit|quota|credit balance|out of credits|spend(?:ing)? (?:cap|limit)/i;
const BAD_KEY = [
  /unauthori[sz]ed|authentication.(?:error|failed)|not logged in|(?:log|sign) ?in again/i,
  /\b(?:invalid|incorrect|missing|no)[ _](?:x-)?api.?key/i,
  /\b(?:api.?key|(?:access|refresh|oauth|security) token)\b.{0,40}\b(?:invalid|not valid|expired|revoked)/i,
];

/** Says nothing of a failure that is the provider's own, or that is peculiar to one request. */
export function kindOfFailure(text: string): Trouble['kind'] | undefined {
  const message = text.replace(/\s+/g, ' ');
  const status = Number(STATUS.exec(message)?.[1]);
  if (status >= 500) return undefined;
  if (status === 429 || status === 402) return 'rate_limited';
  if (MODEL_MISSING.some((words) => words.test(message))) return 'model_unavailable';
  if (status === 401 || BAD_KEY.some((words) => words.test(message))) return 'auth_failed';
  return LIMITED.test(message) ? 'rate_limited' : undefined;
}

export function failure(message: string, kind = kindOfFailure(message)): Report {
  if (!kind) return {};
  return {trouble: {kind, detail: briefWithoutKeys(message, LONGEST_DETAIL)}};
}

/** One short line of what a vendor said, which may quote the key that it refused. */
export function briefWithoutKeys(said: string, longest: number): string {
  // Controls go first, since one could split a key, and the cut comes last, since it could disguise one.
  return inBrief(redactKeys(inBrief(said, Infinity)), longest);
}

import {briefWithoutKeys} from '../runtimes/trouble.ts';

const LONGEST_QUOTE = 300;
const MOST_READ = 8192;

export type ModelErrorCode =
  | 'llm_not_configured'
  | 'llm_unauthorized'
  | 'llm_rate_limited'
  | 'llm_unavailable'
  | 'llm_timeout'
  | 'llm_cancelled'
  | 'llm_bad_reply';

/** The daemon answers a request that fails with one of these as a refusal with the same code. */
export class ModelError extends Error {
  override readonly name = 'ModelError';
  readonly code: ModelErrorCode;
  readonly guidance: string;

  constructor(code: ModelErrorCode, message: string, guidance: string) {
    super(message);
    this.code = code;
    this.guidance = guidance;
  }
}

/** A cause, and after it what a provider or a model said, as one short line without keys. */
export function quoting(cause: string, said: string): string {
  const quote = briefWithoutKeys(said.slice(0, MOST_READ), LONGEST_QUOTE);
  return quote ? `${cause}: ${quote}` : cause;
}

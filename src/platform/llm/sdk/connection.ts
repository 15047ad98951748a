import {Agent, errors, request} from 'undici';
import {MAX_BODY_MIB, type Outcome} from './outcome.ts';

/** The SDK's `fetch` for one request. It follows no redirect, which could carry the key elsewhere. */
export class Connection {
  /** What came back, for when the SDK can make no reply of it. */
  outcome: Outcome | undefined;
  /** The caller's signal is the one deadline. */
  readonly #dispatcher = new Agent({headersTimeout: 0, bodyTimeout: 0, maxResponseSize: MAX_BODY_MIB * 1024 * 1024});

  readonly fetch: typeof fetch = async (url, init) => {
    try {
      const {statusCode, headers, body} = await request(url as string, {
        dispatcher: this.#dispatcher,
        method: 'POST',
        headers: Object.fromEntries(new Headers(init?.headers)),
        body: init?.body as string,
        signal: init?.signal ?? null,
      });
      const text = await body.text();
      const [retryAfter, location] = [headers['retry-after'], headers.location].map((value) => [value].flat()[0]);
      this.outcome = {kind: 'response', status: statusCode, body: text, retryAfter, location};
      return new Response(text, {status: statusCode});
    } catch (error) {
      const isTooLarge = error instanceof errors.ResponseExceededMaxSizeError;
      this.outcome ??= isTooLarge ? {kind: 'too_large'} : {kind: 'no_response', cause: causeOf(error)};
      throw error;
    }
  };

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }
}

/** A name with several addresses fails with a list of errors, and no message of its own. */
function causeOf(error: unknown): string {
  const {message, errors: each} = error as Partial<AggregateError>;
  return message || (each ?? []).map(causeOf).join(', ');
}

import * as z from 'zod';
import {parseJson} from '../files/parse-json.ts';
import {kindOfFailure} from '../runtimes/trouble.ts';
import type {Endpoint} from './endpoint.ts';
import {ModelError, quoting} from './model-error.ts';
import {MAX_BODY_MIB, type HttpResponse, type Outcome} from './sdk/outcome.ts';

const CHECK_URL = 'Check its `base_url` in config.yaml. Most end in /v1.';
const ABOUT_SCHEMA = /response.?format|output.?(format|config)|schema|structured|grammar|tool.?(choice|use)/i;

const worded = z.object({message: z.string(), code: z.unknown().optional()});
/** Where the providers, Ollama, vLLM and FastAPI each put their words. */
const errorBody = z.union([
  z.object({error: worded}).transform(({error}) => error),
  z.object({error: z.string()}).transform(({error}) => ({message: error, code: undefined})),
  z.object({detail: z.string()}).transform(({detail}) => ({message: detail, code: undefined})),
  worded,
]);

/** Servers word this in too many ways to list, so any request that is called malformed is worth a plainer one. */
export function refusesSchema(outcome: Outcome): boolean {
  if (outcome.kind !== 'response') return false;
  const {status, said} = read(outcome);
  return [400, 422].includes(status) || ([404, 500, 501].includes(status) && ABOUT_SCHEMA.test(said));
}

export function retryAfterSecs({retryAfter = ''}: HttpResponse): number | undefined {
  const secs = /^\d+(\.\d+)?$/.test(retryAfter) ? Number(retryAfter) : (Date.parse(retryAfter) - Date.now()) / 1000;
  return Number.isFinite(secs) ? Math.max(0, Math.ceil(secs)) : undefined;
}

export function failureOf(outcome: Exclude<Outcome, {kind: 'reply'}>, endpoint: Endpoint): ModelError {
  switch (outcome.kind) {
    case 'cut_short':
      return new ModelError(
        'llm_bad_reply',
        'the reply was cut short by the token limit',
        'Ask for less, or raise its `max_output_tokens` in config.yaml.',
      );
    case 'declined':
      return new ModelError('llm_bad_reply', quoting('the model declined to answer', outcome.text), 'Ask another way.');
    case 'too_large':
      return new ModelError('llm_bad_reply', `the reply is larger than the limit of ${MAX_BODY_MIB} MiB`, CHECK_URL);
    case 'no_response':
      return new ModelError(
        'llm_unavailable',
        quoting(`the connection to ${endpoint.url} failed`, outcome.cause),
        'Check that the server is running, and its `base_url` in config.yaml.',
      );
    case 'response':
      return responseFailure(outcome, endpoint);
  }
}

function responseFailure(response: HttpResponse, {url, model, provider, keySource}: Endpoint): ModelError {
  const {status, said} = read(response);
  const because = (cause: string) => quoting(`${cause} (HTTP ${status})`, said);
  const meant = status < 500 ? kindOfFailure(said) : undefined;

  if (status === 429 || status === 402 || meant === 'rate_limited') {
    const secs = retryAfterSecs(response);
    const wait = secs === undefined ? '' : `, Retry-After ${secs} s`;
    const guidance = secs ? `Try again in ${secs} s.` : "Try again later, or check the account's quota and credit.";
    return new ModelError('llm_rate_limited', quoting(`rate limited (HTTP ${status}${wait})`, said), guidance);
  }
  if (status === 401 || status === 403 || meant === 'auth_failed') {
    return keySource
      ? new ModelError('llm_unauthorized', because('the key was refused'), `Check the key in ${keySource}.`)
      : new ModelError(
          'llm_unauthorized',
          because('the server wants a key'),
          'Give it an `api_key_env` in config.yaml.',
        );
  }
  if (status === 404 || meant === 'model_unavailable') {
    const guidance = 'Check its `model` and `base_url` in config.yaml. Most addresses end in /v1.';
    return new ModelError('llm_not_configured', because(`${model} was not found at ${url}`), guidance);
  }
  if (status >= 500 || status === 408) {
    return new ModelError('llm_unavailable', because('the provider failed'), 'Try again later.');
  }
  if (status >= 400) {
    return new ModelError('llm_unavailable', because('the request was refused'), 'Check its settings in config.yaml.');
  }
  if (status >= 300) {
    const cause = quoting(`${url} redirects (HTTP ${status}), which Caco does not follow`, response.location ?? '');
    return new ModelError('llm_not_configured', cause, CHECK_URL);
  }
  return new ModelError('llm_bad_reply', because(`${url} did not answer as an ${provider} server does`), CHECK_URL);
}

function read({status, body}: HttpResponse): {status: number; said: string} {
  if (/^\s*<(!doctype|html|head|body)/i.test(body)) {
    const title = /<title>([^<]{1,200})/i.exec(body)?.[1];
    return {status, said: title ? `an HTML page, "${title.trim()}"` : 'an HTML page'};
  }
  const error = errorBody.safeParse(parseJson(body)).data;
  // OpenRouter sends its status line before the model has answered, so the real one comes in the body.
  const inner = Number(error?.code);
  return {status: status === 200 && inner >= 400 && inner < 600 ? inner : status, said: error?.message ?? body};
}

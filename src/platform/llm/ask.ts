import {isCliProvider, type ModelSettings} from '../config/llm-schema.ts';
import {askCli} from './ask-cli.ts';
import {askEndpoint} from './ask-endpoint.ts';
import {ModelError} from './model-error.ts';
import {systemText, type Question} from './question.ts';
import {jsonIn} from './reply-json.ts';

export {ModelError, systemText, type Question};

/**
 * Resolves to the JSON value of the model's reply, which is not checked against the schema. Throws a `ModelError`,
 * which the daemon's API turns into a refusal.
 */
export async function askModel(alias: string, settings: ModelSettings, question: Question): Promise<unknown> {
  const timeoutMs = Math.ceil(settings.timeout_secs * 1000);
  const stop = new AbortController();
  const abort = () => stop.abort();
  const deadline = setTimeout(abort, timeoutMs);
  question.signal.addEventListener('abort', abort);
  try {
    question.signal.throwIfAborted();
    const asked = {...question, system: systemText(question), signal: stop.signal};
    const {provider} = settings;
    const text = isCliProvider(provider)
      ? await askCli(provider, settings.model, asked)
      : await askEndpoint({...settings, provider}, asked, performance.now() + timeoutMs);
    return jsonIn(text, requiredKeys(question.schema));
  } catch (error) {
    const failure = question.signal.aborted ? cancelled() : stop.signal.aborted ? late(settings) : error;
    if (!(failure instanceof ModelError)) throw failure;
    throw new ModelError(failure.code, `llm.${alias}: ${failure.message}`, failure.guidance);
  } finally {
    clearTimeout(deadline);
    question.signal.removeEventListener('abort', abort);
  }
}

function requiredKeys({required}: Question['schema']): string[] {
  return Array.isArray(required) ? required.map(String) : [];
}

function cancelled(): ModelError {
  return new ModelError('llm_cancelled', 'the request was cancelled before the model answered', 'Ask again.');
}

function late({timeout_secs}: ModelSettings): ModelError {
  const guidance = 'Try again, or raise its `timeout_secs` in config.yaml.';
  return new ModelError('llm_timeout', `the model did not answer within ${timeout_secs} s`, guidance);
}

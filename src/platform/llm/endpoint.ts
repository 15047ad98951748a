import type {HttpProvider, ModelSettings} from '../config/llm-schema.ts';
import {readSecret} from '../config/variables.ts';
import {rememberSecret} from '../guard/redact.ts';
import {ModelError} from './model-error.ts';
import type {Question} from './question.ts';

export type HttpSettings = ModelSettings & {provider: HttpProvider};

export interface Endpoint {
  provider: HttpProvider;
  url: string;
  model: string;
  key: string | undefined;
  /** For people: the variable or the file. */
  keySource: string | undefined;
  maxOutputTokens: number | undefined;
}

const DEFAULTS: Record<HttpProvider, {url?: string; variable?: string}> = {
  anthropic: {url: 'https://api.anthropic.com', variable: 'ANTHROPIC_API_KEY'},
  openai: {url: 'https://api.openai.com/v1', variable: 'OPENAI_API_KEY'},
  'openai-compatible': {},
};

type Caller = Pick<Question, 'environment' | 'stateFolder'>;

/** Settles everything that the SDK would otherwise take from the daemon's own variables. */
export function endpointOf(settings: HttpSettings, caller: Caller): Endpoint {
  const {provider, model, base_url = DEFAULTS[provider].url} = settings;
  if (!model || !base_url) throw unusable('it needs a model and a base_url', 'Run `caco config validate`.');

  const {key, keySource} = findKey(settings, caller);
  if (key) rememberSecret(key);
  if (key && /[^!-~]/.test(key)) {
    throw unusable(`the key in ${keySource} has a space, a line break or a character outside ASCII`, 'Copy it again.');
  }
  return {
    provider,
    url: apiRoot(provider, base_url),
    model,
    key,
    keySource,
    maxOutputTokens: settings.max_output_tokens,
  };
}

/** People paste a whole route, and Anthropic's own clients take an address without the version. */
function apiRoot(provider: HttpProvider, written: string): string {
  const url = written.replace(/\/+$/, '').replace(/\/(chat\/completions|messages)$/, '');
  return provider === 'anthropic' && !url.endsWith('/v1') ? `${url}/v1` : url;
}

function findKey(settings: HttpSettings, {environment, stateFolder}: Caller): Pick<Endpoint, 'key' | 'keySource'> {
  const {api_key_file: file, api_key_env: variable = DEFAULTS[settings.provider].variable} = settings;
  if (file) return {key: readKeyFile(file, stateFolder), keySource: file};
  if (!variable) return {key: undefined, keySource: undefined};

  const key = [environment[variable], process.env[variable]].find((value) => typeof value === 'string' && value.trim());
  if (key) return {key: key.trim(), keySource: variable};
  throw unusable(`${variable} is not set`, `Export ${variable} where you run caco, or give an \`api_key_file\`.`);
}

function readKeyFile(file: string, stateFolder: string): string {
  try {
    return readSecret('api_key_file', file, stateFolder);
  } catch (error) {
    throw unusable((error as Error).message, 'Put the key, and nothing else, in that file.');
  }
}

function unusable(cause: string, guidance: string): ModelError {
  return new ModelError('llm_not_configured', cause, guidance);
}

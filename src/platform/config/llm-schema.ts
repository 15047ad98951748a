import * as z from 'zod';
import {redactKeys} from '../guard/redact-keys.ts';

export const HTTP_PROVIDERS = ['anthropic', 'openai', 'openai-compatible'] as const;
export const CLI_PROVIDERS = ['claude', 'codex', 'pi'] as const;
export type HttpProvider = (typeof HTTP_PROVIDERS)[number];
export type CliProvider = (typeof CLI_PROVIDERS)[number];

const PROVIDERS = [...HTTP_PROVIDERS, ...CLI_PROVIDERS];
const HTTP_KEYS = ['base_url', 'api_key_env', 'api_key_file', 'max_output_tokens'] as const;

export function isCliProvider(provider: string): provider is CliProvider {
  return (CLI_PROVIDERS as readonly string[]).includes(provider);
}

/** The address is shown in errors and by `caco config show`, so it has no part that could hold a key. */
const baseUrl = () =>
  z
    .url({protocol: /^https?$/, error: 'must be an http or https URL', abort: true})
    .regex(/^[^/]*\/\/[^/@?#]*(\/[^?#]*)?$/, 'must have no user, password, query or fragment');

const keyVariable = () =>
  z
    .string()
    .refine(
      (name) => /^[A-Za-z_]\w*$/.test(name) && (name.length < 20 || redactKeys(name) === name),
      'must be the name of a variable, such as OPENAI_API_KEY, and not the key itself',
    );

const fields = () =>
  z.object({
    provider: z.enum(PROVIDERS, `must be one of ${PROVIDERS.join(', ')}`),
    model: z
      .string()
      .trim()
      .min(1, {abort: true})
      .regex(/^[^\s\p{Cc}-][^\p{Cc}]{0,199}$/u, "must be a model's name")
      .optional(),
    base_url: baseUrl().optional(),
    api_key_env: keyVariable().optional(),
    api_key_file: z.string().min(1).optional(),
    max_output_tokens: z.int().min(1).optional(),
    timeout_secs: z.number().positive().max(3600).default(120),
  });
export type ModelSettings = z.infer<ReturnType<typeof fields>>;

function fitProvider(settings: ModelSettings, context: z.RefinementCtx): void {
  const refuse = (key: keyof ModelSettings, message: string) =>
    context.addIssue({code: 'custom', path: [key], message});
  const {provider} = settings;
  if (isCliProvider(provider)) {
    for (const key of HTTP_KEYS.filter((each) => settings[each] !== undefined)) {
      refuse(key, `does not apply to ${provider}, which has its own settings and login`);
    }
    return;
  }
  if (settings.model === undefined) refuse('model', 'is missing');
  if (provider === 'openai-compatible' && settings.base_url === undefined) refuse('base_url', 'is missing');
  if (settings.api_key_env && settings.api_key_file) refuse('api_key_file', 'cannot be given with api_key_env');
}

/** `llm`: the models that features name by alias. */
export const llmSchema = () =>
  z
    .record(z.string().regex(/^\w[\w.-]{0,63}$/), fields().superRefine(fitProvider), {
      error: ({code}) =>
        code === 'invalid_key' ? 'must be 1 to 64 letters, digits, dots, dashes or underscores' : undefined,
    })
    .default({});

import {askModel, ModelError, type Question} from '../../../src/platform/llm/ask.ts';
import {llmSchema} from '../../../src/platform/config/llm-schema.ts';

export const KEY = 'correct-horse-battery';

export const SCHEMA = {
  type: 'object',
  properties: {
    suggestions: {
      type: 'array',
      items: {
        type: 'object',
        properties: {name: {type: 'string'}, script: {type: ['string', 'null']}},
        required: ['name', 'script'],
        additionalProperties: false,
      },
    },
  },
  required: ['suggestions'],
  additionalProperties: false,
};

export const ANSWER = {suggestions: [{name: 'Look at the log', script: 'echo "}" {a,b}'}]};
export const ANSWER_TEXT = JSON.stringify(ANSWER);

/** Asks the model that these keys of config.yaml describe, under the alias `smart`. */
export function ask(written: object, question: Partial<Question> = {}): Promise<unknown> {
  return askModel('smart', llmSchema().parse({smart: written}).smart!, {
    system: 'You advise an operator.',
    prompt: 'What next?',
    schema: SCHEMA,
    signal: new AbortController().signal,
    environment: {DEMO_KEY: KEY},
    stateFolder: '/nonexistent',
    ...question,
  });
}

export async function failureOf(asking: Promise<unknown>): Promise<Pick<ModelError, 'code' | 'message' | 'guidance'>> {
  const error = await asking.then(
    (value) => new Error(`The model was expected to fail, and gave ${JSON.stringify(value)}`),
    (thrown: unknown) => thrown,
  );
  if (!(error instanceof ModelError)) throw error;
  return {code: error.code, message: error.message, guidance: error.guidance};
}

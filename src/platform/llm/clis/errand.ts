import type * as z from 'zod';
import type {CliProvider} from '../../config/llm-schema.ts';
import {parseJson} from '../../files/parse-json.ts';
import type {Environment} from '../../runtimes/runtime.ts';
import {kindOfFailure} from '../../runtimes/trouble.ts';
import {ModelError, quoting} from '../model-error.ts';
import type {Question} from '../question.ts';
import type {CliOutput} from './run-cli.ts';

const OLD_PROGRAM = /unknown (option|configuration field)|unexpected argument|unrecognized subcommand/i;
const LAST_LINES = 4;

/** Anyone can read a process's arguments, so the texts go in on standard input or in files. */
export interface Errand extends Pick<Question, 'system' | 'prompt' | 'schema'> {
  model: string | undefined;
  environment: Environment;
  run: (args: readonly string[], input?: string, variables?: Environment) => Promise<CliOutput>;
  /** Writes a private file that lasts as long as the errand, and resolves to its path. */
  file: (name: string, text: string) => Promise<string>;
}

/** The last line of JSON that has this shape. */
export function lastEvent<Event>(stdout: string, shape: z.ZodType<Event>): Event | undefined {
  for (const line of stdout.split('\n').reverse()) {
    const event = line.startsWith('{') ? shape.safeParse(parseJson(line)).data : undefined;
    if (event) return event;
  }
  return undefined;
}

/** `output` is what the CLI said. Its warnings come first, so the end is what counts. */
export function cliFailure(cli: CliProvider, output: string, kind?: ReturnType<typeof kindOfFailure>): ModelError {
  const lines = output.split('\n').filter((line) => line.trim());
  const said = lines.find((line) => OLD_PROGRAM.test(line)) ?? lines.slice(-LAST_LINES).join('\n');
  if (OLD_PROGRAM.test(said)) {
    return new ModelError('llm_not_configured', quoting(`this version of ${cli} cannot be used`, said), 'Update it.');
  }
  switch (kind ?? kindOfFailure(said)) {
    case 'auth_failed':
      return new ModelError(
        'llm_unauthorized',
        quoting(`${cli} has no valid login`, said),
        `Run \`${cli}\` and log in.`,
      );
    case 'rate_limited':
      return new ModelError('llm_rate_limited', quoting(`${cli} is rate limited`, said), 'Try again later.');
    case 'model_unavailable':
      return new ModelError(
        'llm_not_configured',
        quoting(`${cli} cannot use the model`, said),
        'Check its `model` in config.yaml.',
      );
    default:
      return new ModelError(
        'llm_unavailable',
        quoting(`${cli} failed`, said),
        `Check that \`${cli}\` works by itself.`,
      );
  }
}

export function cutShort(): ModelError {
  return new ModelError('llm_bad_reply', 'the reply was cut short by the token limit', 'Ask for less.');
}

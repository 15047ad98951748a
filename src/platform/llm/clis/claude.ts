import * as z from 'zod';
import {cliFailure, cutShort, lastEvent, type Errand} from './errand.ts';

/** `--bare` would do as much as `--safe-mode`, but never reads a subscription's login. */
const FLAGS = [
  '--print',
  '--output-format=stream-json',
  '--verbose',
  '--safe-mode',
  '--tools=',
  '--strict-mcp-config',
  '--disable-slash-commands',
  '--no-session-persistence',
];

const KINDS = {401: 'auth_failed', 403: 'auth_failed', 404: 'model_unavailable', 429: 'rate_limited'} as const;

const ending = z.object({
  type: z.literal('result'),
  is_error: z.boolean(),
  result: z.string().default(''),
  errors: z.array(z.string()).catch([]),
  api_error_status: z.number().nullish(),
});

export async function askClaude({system, prompt, model, environment, run, file}: Errand): Promise<string> {
  const args = [...FLAGS, `--system-prompt-file=${await file('system.md', system)}`];
  const {stdout, complaint} = await run(model ? [...args, `--model=${model}`] : args, prompt, {
    // Even with no tools, it would read and send any file that the prompt names as `@path`.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    // It would otherwise retry for minutes. A login that has expired is renewed in a retry.
    CLAUDE_CODE_MAX_RETRIES: environment.CLAUDE_CODE_MAX_RETRIES ?? '2',
  });

  const end = lastEvent(stdout, ending);
  if (!end) throw cliFailure('claude', complaint);
  if (!end.is_error) return end.result;
  if (/output token maximum/.test(end.result)) throw cutShort();
  const said = end.result || end.errors.join('\n') || complaint;
  throw cliFailure('claude', said, KINDS[end.api_error_status as keyof typeof KINDS]);
}

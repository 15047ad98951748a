import * as z from 'zod';
import {cliFailure, cutShort, lastEvent, type Errand} from './errand.ts';

const FLAGS = [
  ...['--print', '--mode', 'json', '--no-session', '--no-approve'],
  ...['--no-tools', '--no-extensions', '--no-mcp', '--no-skills', '--no-prompt-templates', '--no-context-files'],
  // This takes the place of the user's APPEND_SYSTEM.md.
  ...['--append-system-prompt', ''],
];

const reply = z.object({
  type: z.literal('message_end'),
  message: z.object({
    role: z.literal('assistant'),
    content: z.array(z.object({text: z.string().default('')})),
    stopReason: z.string(),
    errorMessage: z.string().optional(),
  }),
});

/** In this mode pi exits with 0 when its model fails. */
export async function askPi({system, prompt, model, run, file}: Errand): Promise<string> {
  const args = [...FLAGS, '--system-prompt', await file('system.md', system), ...(model ? ['--model', model] : [])];
  const {stdout, complaint} = await run(args, prompt);

  const message = lastEvent(stdout, reply)?.message;
  if (message?.stopReason === 'length') throw cutShort();
  if (message?.stopReason !== 'stop') throw cliFailure('pi', message?.errorMessage ?? complaint);
  return message.content.map(({text}) => text).join('');
}

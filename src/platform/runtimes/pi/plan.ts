import {randomUUID} from 'node:crypto';
import {writeFile} from 'node:fs/promises';
import {join} from 'node:path';
import {hasFlag, promptArguments} from '../arguments.ts';
import type {Launch, LaunchPlan} from '../runtime.ts';

export async function plan(launch: Launch): Promise<LaunchPlan> {
  const conversation = launch.conversation ?? {id: randomUUID()};
  const argv = ['pi', '--extension', launch.piExtension, '--session-id', conversation.id];
  if (!hasFlag(launch.args, '--tui-mode')) argv.push('--tui-mode', 'regular');
  if (launch.instructions) {
    const file = join(launch.runFolder, 'instructions.md');
    await writeFile(file, launch.instructions);
    argv.push('--append-system-prompt', file);
  }
  if (launch.model) argv.push('--model', launch.model);
  if (launch.trusted) argv.push('--approve');
  argv.push(...launch.args, ...promptArguments(launch.prompt));
  return {argv, conversation};
}

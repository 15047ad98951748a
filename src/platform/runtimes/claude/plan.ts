import {randomUUID} from 'node:crypto';
import {writeFile} from 'node:fs/promises';
import {join} from 'node:path';
import {shellCommand} from '../../process/shell-quote.ts';
import {promptArguments} from '../arguments.ts';
import type {Launch, LaunchPlan} from '../runtime.ts';
import {HOOK_EVENTS} from './report.ts';

export async function plan(launch: Launch): Promise<LaunchPlan> {
  const conversation = launch.conversation ?? {id: randomUUID()};
  const hook = [{hooks: [{type: 'command', command: shellCommand(launch.hookCommand)}]}];
  const settings = join(launch.runFolder, 'claude-settings.json');
  await writeFile(settings, JSON.stringify({hooks: Object.fromEntries(HOOK_EVENTS.map((event) => [event, hook]))}));

  const argv = ['claude', '--settings', settings, launch.conversation ? '--resume' : '--session-id', conversation.id];
  if (launch.instructions) argv.push(`--append-system-prompt=${launch.instructions}`);
  if (launch.model) argv.push(`--model=${launch.model}`);
  if (launch.permissions === 'bypass') argv.push('--dangerously-skip-permissions');
  argv.push(...launch.args, ...promptArguments(launch.prompt));
  return {argv, conversation, environment: {CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN: '1'}};
}

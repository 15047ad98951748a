import {promptArguments} from '../arguments.ts';
import type {Launch, LaunchPlan} from '../runtime.ts';
import {override} from './toml.ts';

export function plan(launch: Launch): Promise<LaunchPlan> {
  const argv = [
    'codex',
    ...(launch.conversation ? ['resume', launch.conversation.id] : []),
    '--no-daemon',
    '--no-alt-screen',
  ];
  if (launch.instructions) argv.push(...override('developer_instructions', launch.instructions));
  if (launch.model) argv.push(`--model=${launch.model}`);
  if (launch.permissions === 'bypass') argv.push('--dangerously-bypass-approvals-and-sandbox');
  argv.push(...launch.args, ...promptArguments(launch.prompt));
  return Promise.resolve({argv});
}

import {realpath} from 'node:fs/promises';
import {withPrompt} from '../arguments.ts';
import {bridge, gateCommands, modeFlags} from '../bridges/codex.ts';
import {promptWithRevision} from '../bridges/revision.ts';
import type {Launch, LaunchPlan} from '../runtime.ts';
import {hasCodexFlag, setsKey} from './arguments.ts';
import {hookArguments} from './hooks.ts';
import {mcpArguments} from './mcp.ts';
import {override} from './toml.ts';
import {warningFor} from './warning.ts';

const BYPASS = '--dangerously-bypass-approvals-and-sandbox';
const PERMISSION_FLAGS = [BYPASS, '--yolo', '--approve-for-me', '--ask-for-approval', '-a', '--sandbox', '-s'];

/** Codex refuses a flag that is given twice, so each of Caco's gives way to the operator's. */
export async function plan(launch: Launch): Promise<LaunchPlan> {
  const {args, conversation} = launch;
  const argv = ['codex'];
  // Without `resume_cwd`, Codex offers to go back to the folder in which the conversation began.
  if (conversation)
    argv.push(launch.fork ? 'fork' : 'resume', conversation.id, ...override('tui.resume_cwd', 'current'));
  // Codex's shared daemon would do the work outside the pane, beyond pause and stop.
  if (!hasCodexFlag(args, '--no-daemon', '--remote')) argv.push('--no-daemon');
  if (!hasCodexFlag(args, '--no-alt-screen')) argv.push('--no-alt-screen');
  const namesModel = hasCodexFlag(args, '--model', '-m') || setsKey(args, /^model$/);
  if (launch.model && !namesModel) argv.push(`--model=${launch.model}`);
  if (!hasCodexFlag(args, ...PERMISSION_FLAGS))
    argv.push(...(launch.permissions === 'bypass' ? [BYPASS] : modeFlags(launch)));

  const bridged = bridge(launch);
  argv.push(...hookArguments(launch.hookCommand, gateCommands(launch)), ...mcpArguments(launch), ...bridged.args);
  if (launch.instructions) argv.push(...override('developer_instructions', launch.instructions));
  if (launch.trusted) argv.push(...override('projects', {[await realpath(launch.checkout)]: {trust_level: 'trusted'}}));

  argv.push(...withPrompt(args, promptWithRevision(launch)));
  return {argv, environment: bridged.environment, warning: await warningFor(launch)};
}

import {randomUUID} from 'node:crypto';
import {join} from 'node:path';
import {writeJson} from '../../files/write-file.ts';
import {hasFlag, takeFlags, withPrompt} from '../arguments.ts';
import {FLAGS_WITHOUT_HOOKS, traitArguments, traitServers} from '../bridges/claude.ts';
import {MCP_SERVER, mcpProgram, TOOL_TIMEOUT_SECS} from '../mcp.ts';
import type {Conversation, Launch, LaunchPlan} from '../runtime.ts';
import {launchSettings} from './settings.ts';

const CONVERSATION_FLAGS = ['--resume', '-r', '--continue', '-c', '--session-id', '--fork-session', '--from-pr'];
/** Even after `--`, Claude Code runs `doctor` as a subcommand, refuses `docter` as a typo and does not send `exit`. */
const LONE_WORD = /^\s*\S+\s*$/;

/** `launch.trusted` is not passed on: Claude Code has no flag or setting that trusts a folder for one launch. */
export async function plan(launch: Launch): Promise<LaunchPlan> {
  const {conversation, args} = chooseConversation(launch);
  const ownSettings = takeFlags(args, '--settings');
  const ownInstructions = takeFlags(ownSettings.rest, '--append-system-prompt');

  const settingsFile = join(launch.runFolder, 'claude-settings.json');
  writeJson(settingsFile, await launchSettings(launch, ownSettings.values.at(-1)));

  const mcpFile = join(launch.runFolder, 'claude-mcp.json');
  const caco = {...mcpProgram(launch), timeout: TOOL_TIMEOUT_SECS * 1000};
  writeJson(mcpFile, {mcpServers: {...traitServers(launch), [MCP_SERVER]: caco}});

  // `--mcp-config` takes every word up to the next flag, and adds to the operator's own.
  const argv = ['claude', '--mcp-config', mcpFile, '--settings', settingsFile, ...traitArguments(launch)];
  const instructions = [launch.instructions, ...ownInstructions.values].filter(Boolean).join('\n\n');
  if (instructions) argv.push(`--append-system-prompt=${instructions}`);
  // Otherwise a conversation keeps the system prompt that it began with.
  if (launch.revised && launch.conversation && !hasFlag(args, '--system-prompt-snapshot')) {
    argv.push('--system-prompt-snapshot=off');
  }
  if (launch.model && !hasFlag(args, '--model')) argv.push(`--model=${launch.model}`);
  if (launch.permissions === 'bypass' && !hasFlag(args, '--permission-mode', '--dangerously-skip-permissions')) {
    argv.push('--dangerously-skip-permissions');
  }
  argv.push(...withPrompt(ownInstructions.rest, launch.prompt, LONE_WORD));

  const silencer = FLAGS_WITHOUT_HOOKS.find((flag) => hasFlag(args, flag));
  const warning = silencer && `${silencer} switches hooks off, so Caco cannot tell what this agent is doing`;
  return {argv, conversation, environment: {CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN: '1'}, warning};
}

/** The operator's arguments may choose where the agent starts. From then on it continues its own conversation. */
function chooseConversation({conversation, fork, args}: Launch): {
  conversation?: Conversation;
  args: readonly string[];
} {
  if (conversation) {
    const reopening = ['--resume', conversation.id, ...takeFlags(args, ...CONVERSATION_FLAGS).rest];
    if (!fork) return {conversation, args: reopening};
    const id = randomUUID();
    return {conversation: {id}, args: ['--fork-session', '--session-id', id, ...reopening]};
  }
  if (hasFlag(args, ...CONVERSATION_FLAGS)) return {args};
  const id = randomUUID();
  return {conversation: {id}, args: ['--session-id', id, ...args]};
}

import {randomUUID} from 'node:crypto';
import {join} from 'node:path';
import {writeFile} from '../../files/write-file.ts';
import {hasFlag, takeFlags, withPrompt} from '../arguments.ts';
import {bridge, FLAGS_WITHOUT_MCP} from '../bridges/pi.ts';
import {MCP_SERVER, mcpProgram, TOOL_TIMEOUT_SECS} from '../mcp.ts';
import type {Launch, LaunchPlan} from '../runtime.ts';
import {hasContent} from '../transcripts.ts';
import {homeOverride, piHome} from './home.ts';
import {sharePackages} from './packages.ts';

const CONVERSATION_FLAGS = ['--session', '--session-id', '--continue', '-c', '--resume', '-r', '--fork'];

/** Of a flag that is given twice, pi takes the last, which is the operator's. */
export async function plan(given: Launch): Promise<LaunchPlan> {
  const override = homeOverride(given);
  const launch = {...given, environment: {...given.environment, ...override}};
  // The operator's arguments may choose where the agent starts. From then on it continues its own conversation.
  const args = launch.conversation ? takeFlags(launch.args, ...CONVERSATION_FLAGS).rest : launch.args;
  const original = launch.fork ? launch.conversation : undefined;
  const reopened = original ? undefined : launch.conversation;
  const conversation = reopened ?? (hasFlag(args, ...CONVERSATION_FLAGS) ? undefined : {id: randomUUID()});

  const bridged = bridge(launch, {hasMcp: !hasFlag(args, ...FLAGS_WITHOUT_MCP)});
  const {PI_AGI_ROLE: role, PI_AGI_PI_BINARY: forWorkers} = launch.environment;
  const argv = [
    (role === 'worker' && forWorkers) || 'pi',
    ...bridged.args,
    '--extension',
    launch.piExtension,
    '--tui-mode',
    'regular',
  ];
  if (original) argv.push('--fork', original.id);
  if (conversation) argv.push('--session-id', conversation.id);
  if (launch.model) argv.push('--model', launch.model);
  const trusted = launch.trusted && !hasFlag(args, '--no-approve', '-na');
  if (trusted) argv.push('--approve');
  for (const file of await instructionFiles({...launch, trusted})) argv.push('--append-system-prompt', file);
  argv.push(...withPrompt(args, launch.prompt));

  const server = {name: MCP_SERVER, ...mcpProgram(launch), timeout: TOOL_TIMEOUT_SECS};
  // These are for Caco's extension. All are always set, so that an agent never inherits its parent's.
  const environment = {
    ...bridged.environment,
    CACO_PI_HOOK: JSON.stringify(launch.hookCommand),
    CACO_PI_PERMISSIONS: launch.permissions,
    CACO_PI_FIRST_PROMPT: launch.prompt ? 'yes' : 'no',
    CACO_PI_MCP_SERVER: hasFlag(args, ...FLAGS_WITHOUT_MCP) ? '' : JSON.stringify(server),
  };
  return {
    argv,
    conversation,
    environment: {...override, ...environment},
    preInstall: sharePackages({...launch, trusted}),
  };
}

/**
 * The instructions go in a file, since pi reads text that happens to be a path as that file. The flag stops pi from
 * looking for `APPEND_SYSTEM.md`, so the one that it would have found is passed too.
 */
async function instructionFiles(launch: Launch): Promise<string[]> {
  if (!launch.instructions) return [];
  const file = join(launch.runFolder, 'instructions.md');
  writeFile(file, launch.instructions);

  const folders = [...(launch.trusted ? [join(launch.checkout, '.pi')] : []), piHome(launch)];
  for (const usual of folders.map((folder) => join(folder, 'APPEND_SYSTEM.md'))) {
    if (await hasContent(usual)) return [usual, file];
  }
  return [file];
}

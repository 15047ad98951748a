import {execFile} from 'node:child_process';
import {promisify} from 'node:util';
import type {Agent} from '../../../daemon-client/records/agent.ts';
import type {Loop} from '../../../daemon-client/records/message.ts';
import {duration, oneLine, printable} from '../../../daemon-client/text.ts';
import type {Context, Pi} from './api.ts';

const DEADLINE_MS = 10_000;
const MOST_BEADS = 50;
const LOOP_USAGE = 'Use /loop 10m PROMPT to start a loop, /loop to list them, and /loop stop [ID] to end them.';

interface Command {
  description: string;
  /** Resolves to what the operator is shown. The model sees none of it. */
  run: (args: string) => Promise<string>;
}

/** With `--brief`, no message counts as read, since the model has not seen it. */
const inbox: Command = {
  description: "Show this agent's latest messages and their receipts",
  run: () => caco('msg', 'inbox', '--brief', '--limit=20'),
};

const COMMANDS: Record<string, Command> = {
  loop: {description: 'Repeat a prompt: /loop 10m PROMPT, /loop, /loop stop [ID]', run: loop},
  inbox,
  'caco-help': {description: 'List the commands that Caco adds', run: () => Promise.resolve(help())},
  'caco-agent-status': {description: "Show this agent's status", run: () => caco('agent', 'status')},
  'caco-bd-list': {
    description: "List this project's beads: /caco-bd-list [TEXT]",
    run: (text) => caco('bd', 'list', `--limit=${MOST_BEADS}`, ...(text ? [`--search=${text}`] : [])),
  },
  'caco-bd-ready': {description: 'List the beads that can be claimed', run: () => caco('bd', 'ready')},
  'caco-bd-show': {description: 'Show a bead, or those that this agent holds: /caco-bd-show [ID]', run: showBeads},
  'caco-msg-inbox': inbox,
  'caco-choices-current': {
    description: 'Show what waits for an answer in this project',
    run: () => caco('choices', 'list', `--project=${process.env.CACO_PROJECT}`),
  },
};

/** Adds Caco's slash commands, and returns a function that runs any command that the operator has sent as a message. */
export function addCommands(pi: Pi): (text: string, context: Context) => Promise<void> {
  const added = new Map<string, Command>();
  const isKnown = (name: string) => pi.getCommands().some((command) => command.name === name);

  // Only now are the operator's own commands known. pi would rename both, if two had one name.
  pi.on('session_start', () => {
    for (const [name, command] of Object.entries(COMMANDS).filter(([name]) => !isKnown(name))) {
      added.set(name, command);
      pi.registerCommand(name, {
        description: command.description,
        handler: (args, context) => show(command, args, context),
      });
    }
  });

  return async (text, context) => {
    const [, name = '', args = ''] = /^\/(\S*)\s*(.*)$/s.exec(text) ?? [];
    const own = added.get(name);
    if (own) return show(own, args, context);
    if (isKnown(name)) return pi.sendUserMessage(text, {deliverAs: 'followUp', expandPromptTemplates: true});
    context.ui.notify(
      `/${oneLine(name)} is no command of an extension, a prompt template or a skill. See /caco-help.`,
      'error',
    );
  };
}

async function show({run}: Command, args: string, {ui}: Context): Promise<void> {
  try {
    ui.notify(printable(await run(args.trim())), 'info');
  } catch (error) {
    const {stderr, message} = error as Error & {stderr?: string};
    ui.notify(printable(stderr?.trim() || message), 'error');
  }
}

function help(): string {
  return Object.entries(COMMANDS)
    .map(([name, {description}]) => `${`/${name}`.padEnd(23)}${description}`)
    .join('\n');
}

async function showBeads(id: string): Promise<string> {
  if (id.startsWith('-')) throw new Error('Use /caco-bd-show ID.');
  if (id) return caco('bd', 'show', id);
  const {data} = JSON.parse(await caco('agent', 'status', '--json')) as {data: Agent};
  if (data.beads.length === 0) return 'This agent holds no bead. Use /caco-bd-show ID.';
  return (await Promise.all(data.beads.map((held) => caco('bd', 'show', held)))).join('\n\n');
}

/** The daemon keeps the loop, so it outlasts this process and wakes a dormant agent. */
async function loop(args: string): Promise<string> {
  const [, word = '', rest = ''] = /^(\S*)\s*(.*)$/s.exec(args) ?? [];
  if (/^\d/.test(word) && rest) return caco('loop', `--interval=${word}`, `--body=${rest}`);
  if (!['', 'list', 'stop'].includes(word)) throw new Error(LOOP_USAGE);

  const {data} = JSON.parse(await caco('loop', 'list', '--json')) as {data: Loop[]};
  const own = data.filter(({id, agent_id: agent}) => agent === process.env.CACO_AGENT_ID && id.startsWith(rest));
  if (own.length === 0) return `This agent has no ${rest ? `loop ${rest}` : 'loops'}. ${LOOP_USAGE}`;
  const lines = own.map(async ({id, interval_secs: seconds, body}) =>
    word === 'stop' ? caco('loop', 'stop', id) : `${id}  every ${duration(seconds)}  ${oneLine(body.slice(0, 200))}`,
  );
  return (await Promise.all(lines)).join('\n');
}

/** Every agent has `caco` on its PATH, and a token of its own. */
async function caco(...args: string[]): Promise<string> {
  const {stdout} = await promisify(execFile)('caco', args, {timeout: DEADLINE_MS, maxBuffer: 16 * 1024 * 1024});
  return stdout.trimEnd();
}

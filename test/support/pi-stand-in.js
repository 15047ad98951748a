// Plays `pi --mode rpc`: it loads Caco's real extension, speaks pi's records and keeps a session file. A prompt may end
// in an order: `run: COMMAND` asks permission, `ask: QUESTION|A|B` asks, `say: TEXT` replies, `hang:` streams a start
// and works until it is interrupted, `flood: N` prints N MiB of records, `limit:` is refused with a 429, and `crash:` exits.
import {execSync} from 'node:child_process';
import {randomUUID} from 'node:crypto';
import {appendFileSync, existsSync, mkdirSync} from 'node:fs';
import {join} from 'node:path';
import {createInterface} from 'node:readline';

const flag = (name) => process.argv[process.argv.indexOf(name) + 1];
const print = (record) => process.stdout.write(`${JSON.stringify(record)}\n`);
const request = (fields) => print({type: 'extension_ui_request', id: randomUUID(), ...fields});
const note = (kind, text) =>
  appendFileSync(join(process.env.CACO_RESULT_DIR, 'events.jsonl'), `${JSON.stringify({kind, text})}\n`);

const sessions = join(process.env.HOME, '.pi', 'agent', 'sessions');
const sessionFile = join(sessions, `0_${flag('--session-id')}.jsonl`);
const handlers = new Map();
const tools = new Map();
const commands = new Map();
const dialogs = new Map();
let turn;

const context = {
  mode: flag('--mode'),
  cwd: process.cwd(),
  isIdle: () => !turn,
  sessionManager: {getSessionId: () => flag('--session-id'), getSessionFile: () => sessionFile},
  ui: {
    notify: (message, notifyType) => request({method: 'notify', message, notifyType}),
    setStatus: (statusKey, statusText) => request({method: 'setStatus', statusKey, statusText}),
    async select(title, options) {
      const id = randomUUID();
      void emit('ui_prompt_start', {title});
      request({id, method: 'select', title, options});
      const value = await Promise.race([new Promise((resolve) => dialogs.set(id, resolve)), turn.aborted]);
      void emit('ui_prompt_end', {});
      return value;
    },
  },
};

async function emit(name, event) {
  let result;
  for (const handler of handlers.get(name) ?? []) result ??= await handler(event, context);
  return result;
}

async function announce(type, event = {}) {
  await emit(type, event);
  print({type, ...event});
}

async function useTool(toolName, args, run) {
  const toolCallId = randomUUID();
  print({type: 'tool_execution_start', toolCallId, toolName, args});
  const refusal = await emit('tool_call', {toolName, input: args});
  const text = refusal ? refusal.reason : await run();
  note('result', text);
  await announce('tool_execution_end', {toolCallId, result: {content: [{type: 'text', text}]}, isError: !!refusal});
}

async function play(prompt) {
  turn = {isAborted: false};
  turn.aborted = new Promise((resolve) => (turn.abort = resolve));
  await emit('input', {text: prompt});
  await announce('agent_start');
  mkdirSync(sessions, {recursive: true});
  if (!existsSync(sessionFile)) appendFileSync(sessionFile, `${JSON.stringify({type: 'session', cwd: context.cwd})}\n`);
  note('prompt', prompt.trim());
  await announce('message_end', {message: {role: 'user', content: [{type: 'text', text: prompt}]}});

  const [, order, rest] = /\b(run|ask|say|hang|flood|limit|crash):\s*(.*?)\s*$/s.exec(prompt) ?? [];
  const [question, ...options] = rest?.split('|') ?? [];
  const ask = async () =>
    (await tools.get('ask_user').execute('', {question, options}, null, null, context)).content[0].text;
  if (order === 'crash') process.exit(3);
  if (order === 'flood') {
    for (let mebibyte = 0; mebibyte < Number(rest); mebibyte++) print({type: 'turn_end', padding: 'x'.repeat(2 ** 20)});
    note('flooded', rest);
  }
  if (order === 'run') await useTool('bash', {command: rest}, () => execSync(rest, {encoding: 'utf8'}));
  if (order === 'ask') await useTool('ask_user', {question, options}, ask);

  const content = order === 'limit' ? '' : order === 'say' || order === 'hang' ? rest : 'Done.';
  print({type: 'message_update', assistantMessageEvent: {type: 'text_delta', delta: content}});
  if (order === 'hang') await turn.aborted;
  const ending =
    order === 'limit' ? {stopReason: 'error', errorMessage: '429 Rate limit reached'} : {stopReason: 'stop'};
  await announce('message_end', {message: {role: 'assistant', content, ...ending}});
  const aborted = turn.isAborted;
  turn = undefined;
  await announce('agent_settled', {aborted});
}

(await import(flag('--extension'))).default({
  on: (name, handler) => handlers.set(name, [...(handlers.get(name) ?? []), handler]),
  registerTool: (tool) => tools.set(tool.name, tool),
  registerCommand: (name, command) => commands.set(name, command),
  registerShortcut: () => undefined,
  registerFlag: () => undefined,
  getFlag: () => undefined,
  getCommands: () => [...commands.keys()].map((name) => ({name})),
  appendEntry: (type) => note('entry', type),
  sendUserMessage: (text) => void play(text),
});
process.on('SIGTERM', () => process.exit(143));
await emit('session_start', {reason: 'startup'});
await emit('resources_discover', {reason: 'startup'});

for await (const line of createInterface({input: process.stdin})) {
  const {type, id, value} = line ? JSON.parse(line) : {};
  if (type === 'extension_ui_response') dialogs.get(id)?.(value);
  if (type === 'abort' && turn) {
    turn.isAborted = true;
    turn.abort();
  }
}

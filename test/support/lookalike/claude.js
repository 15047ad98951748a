// A program that looks and reports like Claude Code, with no model. test/support/lookalike.ts lists what it obeys.
import {execFile} from 'node:child_process';
import {randomUUID} from 'node:crypto';
import {appendFileSync, existsSync, mkdirSync, readFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {draw, readKeys, screen, showDialog} from './terminal.js';

const {HOME, CACO_RESULT_DIR, OPENS_ON_TRUST} = process.env;
const valueOf = (flag) => (process.argv.includes(flag) ? process.argv[process.argv.indexOf(flag) + 1] : undefined);
const session = valueOf('--session-id') ?? valueOf('--resume');
const hookCommand = JSON.parse(readFileSync(valueOf('--settings'), 'utf8')).hooks.Stop[0].hooks[0].command;
const transcript = join(HOME, '.claude/projects/lookalike', `${session}.jsonl`);

const FAILURES = {
  429: ['rate_limit', 'API Error: Request rejected (429) · This request would exceed your rate limit.'],
  401: ['authentication_failed', 'Not logged in · Please run /login'],
  404: ['model_not_found', 'API Error: 404 The model does not exist'],
};

let turns = Promise.resolve();
let interrupt = () => undefined;

function append(file, value) {
  mkdirSync(dirname(file), {recursive: true});
  appendFileSync(file, `${JSON.stringify(value)}\n`);
}

const note = (kind, text) => append(join(CACO_RESULT_DIR, 'events.jsonl'), {kind, text, at: Date.now()});

function hook(event, fields = {}) {
  return new Promise((resolve) => {
    const payload = {hook_event_name: event, session_id: session, transcript_path: transcript, ...fields};
    execFile('/bin/sh', ['-c', hookCommand], (_, output) => resolve(output)).stdin.end(JSON.stringify(payload));
  });
}

function show(change, line) {
  Object.assign(screen, change);
  if (line) screen.lines.push(line);
  draw();
}

const untilEscape = () => new Promise((resolve) => (interrupt = resolve));

async function askPermission(command, {byHook}) {
  note('asking', command);
  const decision = byHook ? await hook('PermissionRequest', {tool_name: 'Bash', tool_input: {command}}) : '';
  const lines = ['Bash command', '╌'.repeat(20), ...command.split('\n'), '╌'.repeat(20), 'Do you want to proceed?'];
  const options = ['Yes', 'Yes, and switch to auto mode', 'No'];
  const answer = decision.includes('"allow"')
    ? 'Yes'
    : await showDialog(lines, options, 'tab to amend · esc to cancel');
  note({Yes: 'ran', No: 'denied'}[answer] ?? 'auto mode', command);
  // A refusal ends the turn, and no hook says so.
  if (answer === 'No') return 'interrupted';
  draw();
  const isSteered = await hook('PostToolUse', {duration_ms: 1});
  if (isSteered) append(transcript, {type: 'assistant', timestamp: new Date(), message: {content: 'Noted.'}});
}

const ORDERS = {
  run: (command) => askPermission(command, {byHook: true}),
  unhooked: (command) => askPermission(command, {byHook: false}),
  async twice(command) {
    return (await ORDERS.run(command)) ?? ORDERS.run(command);
  },
  async choose(text) {
    const [question, ...labels] = text.split('|');
    const questions = [{question, options: labels.map((label) => ({label}))}];
    await hook('PermissionRequest', {tool_name: 'AskUserQuestion', tool_input: {questions}});
    const hint = '↑/↓ to navigate · enter to select · esc to cancel';
    note('answer', await showDialog([' Ask', '', ` ${question}`, ''], [...labels, 'Type something else'], hint));
  },
  async spin() {
    let turn = 0;
    const spinner = setInterval(() => show({status: `● Flibbering the wotsit ${'◜◝◞◟◠◡○'[turn++ % 7]}`}), 130);
    await untilEscape();
    clearInterval(spinner);
    return 'interrupted';
  },
  hang: () => untilEscape().then(() => 'interrupted'),
  crash: () => process.exit(3),
  say: (text) => show({}, `● ${text}`),
};

async function takeTurn(prompt) {
  note('prompt', prompt);
  show({status: '✻ Thinking…'}, `❯ ${prompt.split('\n')[0].slice(0, 60)}`);
  const added = await hook('UserPromptSubmit', {prompt});
  if (added) note('context', JSON.parse(added).hookSpecificOutput.additionalContext);
  const [, order, argument] = /\b(run|unhooked|twice|choose|spin|hang|crash|say|background):([^]*)/.exec(prompt) ?? [];
  const provider = existsSync(join(HOME, 'provider')) ? readFileSync(join(HOME, 'provider'), 'utf8').trim() : '';
  if (FAILURES[provider]) {
    const [error, message] = FAILURES[provider];
    await hook('StopFailure', {error, last_assistant_message: message});
    return show({status: undefined}, `∷ ${message}`);
  }

  append(transcript, {type: 'user', timestamp: new Date(), message: {content: prompt}});
  const usage = {input_tokens: 1000, output_tokens: 100};
  append(transcript, {
    type: 'assistant',
    timestamp: new Date(),
    message: {id: randomUUID(), model: 'demo-1', usage, content: 'Done.'},
  });
  note('answered', prompt);
  if (provider === 'crash') ORDERS.crash();
  if ((await ORDERS[order]?.(argument.trim())) === 'interrupted') return show({status: undefined}, '  ⎿  Interrupted');
  show(
    {status: undefined, footer: order === 'background' ? ' · 1 shell' : ''},
    order === 'say' ? undefined : '● Done.',
  );
  await hook('Stop', {last_assistant_message: 'Done.', background_tasks: order === 'background' ? [{}] : []});
}

function queueTurn(prompt) {
  interrupt();
  turns = turns.then(() => takeTurn(prompt));
}

while (existsSync(join(HOME, 'slow-start'))) await delay(20);
readKeys({onPrompt: queueTurn, onEscape: () => interrupt()});
if (OPENS_ON_TRUST) {
  const options = ['No, exit', 'Yes, I trust this folder'];
  const answer = await showDialog(
    ['Trust this folder?', process.cwd(), ''],
    options,
    'enter to confirm · esc to cancel',
  );
  if (answer === options[0]) process.exit(1);
}
append(transcript, {type: 'user'});
queueTurn(process.argv.at(-1));

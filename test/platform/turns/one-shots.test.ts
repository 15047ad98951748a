import {chmodSync, existsSync, readFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {asText} from '../../../src/platform/hosts/none/protocol.ts';
import {shellQuote} from '../../../src/platform/process/shell-quote.ts';
import type {Launch} from '../../../src/platform/runtimes/runtime.ts';
import {planTurn, probeTool} from '../../../src/platform/turns/index.ts';
import {savedTurn} from '../../../src/platform/turns/turn-files.ts';
import {until} from '../../support/until.ts';
import {scratchForEachTest} from '../runtimes/support.ts';
import {endTurns, startTurn} from './support.ts';

afterEach(endTurns);
const scratch = scratchForEachTest();

const prints = (...records: (object | string)[]) =>
  `printf '%s\\n' ${records.map((each) => shellQuote(typeof each === 'string' ? each : JSON.stringify(each))).join(' ')}`;
const kept = (name: string) => readFileSync(join(scratch.launch().checkout, name), 'utf8');

/** Makes a script the only tool on PATH. It leaves its arguments and its input in its working folder. */
function standIn(name: string, script: string, choices: Partial<Launch> = {}): Launch {
  const write = (file: string, text: string) => {
    const path = scratch.write(`bin/${file}`, `#!/bin/sh\nPATH=/usr/bin:/bin\n${text}\n`);
    chmodSync(path, 0o755);
    return dirname(path);
  };
  write('sh', 'exec /bin/sh "$@"');
  const PATH = write(name, `echo "$*" >arguments; cat >input\n${script}`);
  return scratch.launch({environment: {PATH}, instructions: 'Be brief.', trusted: true, ...choices});
}

test("Cursor's turn shows its replies and calls, and has a scope only where systemd can make one", async () => {
  const call = {type: 'tool_call', call_id: '1'};
  const args = {path: 'lamp.md'};
  const stream = prints(
    {...call, subtype: 'started', tool_call: {readToolCall: {args}}},
    {...call, subtype: 'completed', tool_call: {readToolCall: {args, result: {success: {content: '401'}}}}},
    {type: 'assistant', message: {content: [{type: 'text', text: 'HTTP 429, says the file'}]}},
    {type: 'result', subtype: 'success', is_error: false, result: 'HTTP 429, says the file'},
  );
  chmodSync(scratch.write('bin/systemd-run', '#!/bin/sh\nexit 1\n'), 0o755);
  const launch = standIn('cursor-agent', stream, {model: 'auto'});
  const {entries, failure} = await (await startTurn('cursor', launch)).over();
  expect(failure).toBeUndefined();
  expect(asText(entries)).toBe('› Mend the lamp\n\n● read lamp.md\n    {"content":"401"}\nHTTP 429, says the file');
  expect(kept('arguments')).toBe('--print --output-format stream-json --trust --model=auto\n');
  expect(kept('input')).toBe('Be brief.\n\nMend the lamp');

  scratch.write('bin/systemd-run', '#!/bin/sh\n[ "$5" = true ] || echo "$*" >scoped\n');
  await (await startTurn('cursor', {...launch, permissions: 'bypass'})).over();
  expect(kept('scoped')).toMatch(
    /^--user --slice=cursor.slice --scope --quiet cursor-agent .* --yolo --approve-mcps\n/,
  );
});

test('Cline approves nothing unless the profile says so, and its error decides the kind of failure', async () => {
  const event = (fields: object) => ({type: 'agent_event', event: fields});
  const call = {contentType: 'tool', toolCallId: '1', toolName: 'editor'};
  const stream = prints(
    event({type: 'content_start', ...call, input: {path: 'lamp.md'}}),
    event({type: 'content_end', ...call, error: 'Not approved'}),
    event({type: 'content_end', contentType: 'text', text: 'I may not.'}),
    {type: 'run_result', finishReason: 'error'},
  );
  const launch = standIn('cline', `${stream}\n${prints({type: 'error', message: 'Too many requests'})} >&2`);
  const {entries, failure} = await (await startTurn('cline', launch)).over();
  expect(kept('arguments')).toBe('--json --auto-approve false\n');
  expect(asText(entries)).toMatch(/✗ editor lamp.md\n {4}Not approved\n.*I may not\./s);
  expect(failure).toEqual({kind: 'rate_limited', detail: 'Too many requests'});
});

test('OpenHands reads its task from a file, and a refused key fails its turn even if it exits with 0', async () => {
  const reply = {kind: 'MessageEvent', source: 'agent', llm_message: {content: [{text: 'On it.'}]}};
  const fault = {kind: 'ConversationErrorEvent', code: 'Error', detail: 'Invalid API key: sk-0123456789'};
  const script = `cp "$4" task; echo $LLM_MODEL >model; ${prints('--JSON Event--', JSON.stringify(reply, null, 2), fault)}`;
  const launch = standIn('openhands', script, {permissions: 'bypass', model: 'small'});
  const {entries, failure} = await (await startTurn('openhands', launch)).over();
  expect([kept('task'), kept('model')]).toEqual(['Be brief.\n\nMend the lamp', 'small\n']);
  expect(entries[1]).toEqual({kind: 'reply', text: 'On it.'});
  expect(failure).toEqual({kind: 'auth_failed', detail: 'Error: Invalid API key: ***'});
});

test('a turn that would get more than the operator has granted is refused', async () => {
  await expect(planTurn('openhands', scratch.launch())).rejects.toThrow('must say `permissions: bypass`');
  await expect(planTurn('cursor', scratch.launch())).rejects.toThrow('caco project trust');
  await expect(planTurn('gemini', scratch.launch())).rejects.toThrow('caco project trust');
  await expect(planTurn('codex', scratch.launch({args: ['-mx', '--profile=strict']}))).rejects.toThrow(
    'take --profile',
  );
});

test("Claude Code gets a project's own settings only once the project is trusted", async () => {
  for (const trusted of [false, true]) {
    const launch = scratch.launch({trusted});
    const {warning = ''} = await planTurn('claude', launch);
    expect(savedTurn(launch.runFolder)?.argv.includes('--setting-sources=user')).toBe(!trusted);
    expect(warning.includes('Until this project is trusted')).toBe(!trusted);
  }
});

test('a tool that is missing, quits early or is interrupted fails its turn with the reason', async () => {
  const launch = standIn('cline', 'touch began; exec sleep 60');
  const missing = await (await startTurn('codex', launch)).over();
  expect(missing.failure?.detail).toBe('codex is not on PATH; install it with `npm install -g @openai/codex`');

  chmodSync(scratch.write('bin/claude', '#!/bin/sh\necho Unknown flag >&2\n'), 0o755);
  const early = await (await startTurn('claude', launch)).over();
  expect(early.failure?.detail).toBe('claude exited with code 0 before its turn was over: Unknown flag');

  const turn = await startTurn('cline', launch);
  await until('the tool', () => existsSync(join(launch.checkout, 'began')));
  await turn.interrupt();
  expect((await turn.over()).failure).toEqual({kind: 'error', detail: 'the turn was interrupted'});
});

test('a probe names the first thing that is wrong, and takes a turn only when it is live', async () => {
  standIn('gemini', 'echo No such module >&2; exit 1');
  standIn('cursor-agent', '[ "$1" = status ] && echo Not logged in || echo 2026.1.2');
  const {environment} = standIn('cline', '[ "$1" = --version ] && echo 3.0.1 && exit; echo Unauthorized >&2; exit 1');
  const probe = (tool: Parameters<typeof probeTool>[0], live = false) => probeTool(tool, environment, {live});

  expect(await probe('claude')).toMatchObject({path: null, fix: 'npm install -g @anthropic-ai/claude-code'});
  expect((await probe('gemini')).problem).toBe('gemini does not start: it exited with code 1. No such module');
  expect(await probe('cursor')).toMatchObject({version: '2026.1.2', problem: 'cursor-agent is not logged in'});
  expect(await probe('cline')).toMatchObject({version: '3.0.1', problem: null, fix: null});
  expect(await probe('cline', true)).toMatchObject({
    problem: expect.stringMatching(/Unauthorized/),
    fix: 'Run `cline auth`.',
  });
});

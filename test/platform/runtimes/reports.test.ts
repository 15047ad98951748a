import fc from 'fast-check';
import {runtimes} from '../../../src/platform/runtimes/index.ts';
import {payloadOf, SEEDED} from './support.ts';

const {claude, codex, pi} = runtimes;
const asking = (question: string) => ({activity: 'asking', question});
const working = {activity: 'working'};
const idle = {activity: 'idle'};

test.each([
  ['claude', 'SessionStart-startup', {}],
  ['claude', 'SessionStart-clear', idle],
  ['claude', 'UserPromptSubmit', working],
  ['claude', 'PermissionRequest-Bash', asking('permission to run `touch /tmp/demo/build.log`')],
  ['claude', 'PermissionRequest-Write', asking('permission to use Write on `/tmp/demo/app/notes.txt`')],
  ['claude', 'PermissionRequest-mcp__demo__ping', asking('permission to use mcp__demo__ping')],
  ['claude', 'PermissionRequest-AskUserQuestion', asking('Which database should the app use?')],
  ['claude', 'PostToolUse-Bash', working],
  ['claude', 'PostToolUseFailure-Bash', working],
  ['claude', 'Notification-permission_prompt', {}],
  ['claude', 'Notification-idle_prompt', idle],
  ['claude', 'Stop', idle],
  ['claude', 'StopFailure-rate_limit', idle],
  ['codex', 'SessionStart-startup', working],
  ['codex', 'UserPromptSubmit', working],
  ['codex', 'PreToolUse-Bash', working],
  ['codex', 'PreToolUse-request_user_input', asking('Which database should the app use?')],
  ['codex', 'PermissionRequest-Bash', asking('permission to run `touch /tmp/demo/build.log`')],
  ['codex', 'PostToolUse-Bash', working],
  ['codex', 'Stop', idle],
  ['codex', 'Interrupt', idle],
] as const)("%s's %s reports its conversation and %j", (type, name, status) => {
  const payload = payloadOf(type, name);
  const conversation = {id: payload.session_id, transcript: payload.transcript_path};
  const {event, activity, question, conversation: reported} = runtimes[type].readReport(payload);

  expect({activity, question}).toEqual(status);
  expect(reported).toEqual(conversation);
  expect(event).toBe(payload.hook_event_name);
});

test.each([
  [{}, {}],
  [working, working],
  [idle, idle],
  [{activity: 'asking', title: 'Allow this command?'}, asking('Allow this command?')],
  [{activity: 'asking'}, asking('a question')],
])("pi's %j reports its conversation and %j", (sent, status) => {
  const report = pi.readReport({session_id: 'one', session_file: '/one.jsonl', ...sent});

  expect(report).toEqual({...status, conversation: {id: 'one', transcript: '/one.jsonl'}});
});

test('a request to apply a patch names the file', () => {
  const payload = {...payloadOf('codex', 'PreToolUse-apply_patch'), hook_event_name: 'PermissionRequest'};

  expect(codex.readReport(payload).question).toBe('permission to use apply_patch on `notes.txt`');
});

test("a Codex sub-agent's conversation is not the agent's", () => {
  const report = codex.readReport({...payloadOf('codex', 'PostToolUse-Bash'), agent_id: 'child'});

  expect(report).toEqual({...working, event: 'PostToolUse'});
});

test('a prompt is reported when the CLI takes it', () => {
  expect(claude.readReport(payloadOf('claude', 'UserPromptSubmit')).prompt).toBe('hello');
  expect(codex.readReport(payloadOf('codex', 'UserPromptSubmit')).prompt).toBe('hello');
  expect(pi.readReport({event: 'input', session_id: 'one', prompt: 'hello'}).prompt).toBe('hello');
});

test("the end of Claude Code's turn counts what goes on in the background", () => {
  const stop = payloadOf('claude', 'Stop');
  const task = {id: 'b1', type: 'shell', status: 'running', description: 'npm test', command: 'npm test'};

  expect(claude.readReport(stop).background).toBe(0);
  expect(claude.readReport({...stop, background_tasks: [task, task]}).background).toBe(2);
});

test('an event that is not followed reports nothing', () => {
  expect(claude.readReport(payloadOf('claude', 'SessionEnd-clear'))).toEqual({});
});

test('a field of an unexpected type does not cost the report', () => {
  const payload = {...payloadOf('claude', 'PermissionRequest-Bash'), tool_input: 7, transcript_path: null};

  expect(claude.readReport(payload)).toMatchObject(asking('permission to use Bash'));
});

test('a question is one short line without control sequences', () => {
  const command = `\x1b[2Jecho\n\x07\u202eone ${'x'.repeat(500)}`;
  const {question} = claude.readReport({...payloadOf('claude', 'PermissionRequest-Bash'), tool_input: {command}});

  expect(question).toMatch(/^permission to run `echo one x{70}…`$/);
});

describe.each(['claude', 'codex', 'pi'] as const)('%s', (type) => {
  const {readReport} = runtimes[type];

  test.each(['--help', '../other', 'two words', ''])('a conversation ID of %j is not believed', (id) => {
    const payload = {hook_event_name: 'Stop', activity: 'idle'};

    expect(readReport({...payload, session_id: 'one'})).toMatchObject(idle);
    expect(readReport({...payload, session_id: id})).toEqual({});
  });

  test('JSON that is no payload reports nothing', () => {
    fc.assert(
      fc.property(fc.jsonValue(), (json) => void expect(readReport(json)).toEqual({})),
      SEEDED,
    );
  });
});

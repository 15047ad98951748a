import {shortPayload} from '../../../daemon-client/short-payload.ts';
import {runtimes} from '../../../src/platform/runtimes/index.ts';
import {payloadOf} from './support.ts';

const LIMIT = 64 * 1024;
const DATABASE = {kind: 'question', subject: 'Which database should the app use?', options: ['SQLite', 'Postgres']};

const permission = (tool: string, subject: unknown, isCommand = false) => ({
  kind: 'permission',
  tool,
  subject,
  isCommand,
});

/** What the daemon makes of a request that has been through the relay. */
function relayed(tool: string, input: unknown) {
  const payload = {...payloadOf('claude', 'PermissionRequest-Bash'), tool_name: tool, tool_input: input};
  return runtimes.claude.readReport(shortPayload(payload)).request;
}

test.each([
  ['claude', 'PermissionRequest-Bash', permission('Bash', 'touch /tmp/demo/build.log', true)],
  ['claude', 'PermissionRequest-Write', permission('Write', '/tmp/demo/app/notes.txt')],
  ['claude', 'PermissionRequest-mcp__demo__ping', permission('mcp__demo__ping', '{}')],
  ['claude', 'PermissionRequest-AskUserQuestion', DATABASE],
  ['claude', 'PostToolUse-Bash', undefined],
  ['codex', 'PermissionRequest-Bash', permission('Bash', 'touch /tmp/demo/build.log', true)],
  ['codex', 'PermissionRequest-mcp__demo__ping', permission('mcp__demo__ping', '{}')],
  ['codex', 'PreToolUse-request_user_input', DATABASE],
  ['codex', 'PreToolUse-Bash', undefined],
] as const)("%s's %s requests %j", (type, name, request) => {
  expect(runtimes[type].readReport(payloadOf(type, name)).request).toEqual(request);
});

test.each([
  [{event: 'permission_request', tool_name: 'bash', tool_input: {command: 'ls'}}, permission('bash', 'ls', true)],
  [{event: 'permission_request', tool_name: 'edit', tool_input: {path: '/lamp'}}, permission('edit', '/lamp')],
  [{event: 'question', tool_input: {question: DATABASE.subject, options: DATABASE.options}}, DATABASE],
])("pi's %j requests %j", (sent, request) => {
  expect(runtimes.pi.readReport({session_id: 'one', ...sent})).toMatchObject({activity: 'asking', request});
});

test('a command is given exactly, controls and all', () => {
  const command = ' echo "one"\n\x1b[2J\trm -r two ';

  expect(relayed('Bash', {command})).toEqual(permission('Bash', command, true));
});

test('a patch is the subject, and is no command', () => {
  const {tool_input: input} = payloadOf('codex', 'PreToolUse-apply_patch');

  expect(relayed('apply_patch', input)).toEqual(permission('apply_patch', expect.stringMatching(/^\*{3}.+Patch$/s)));
});

test('a tool that is not known shows all its arguments, even if one is called a command', () => {
  const input = {command: 'ls', host: 'production'};

  expect(relayed('mcp__ssh__run', input)).toEqual(permission('mcp__ssh__run', JSON.stringify(input)));
});

test('of several questions the first is requested', () => {
  const questions = ['Oil?', 'Wick?'].map((question) => ({question, options: [{label: 'Yes'}]}));

  expect(relayed('AskUserQuestion', {questions})).toEqual({kind: 'question', subject: 'Oil?', options: ['Yes']});
});

test('a command of 64 KiB is whole, and a longer one says that it was cut and is no command', () => {
  const command = 'x'.repeat(LIMIT);

  expect(relayed('Bash', {command})).toEqual(permission('Bash', command, true));
  expect(relayed('Bash', {command: `${command};`})).toEqual(
    permission('Bash', `${command}\n… [cut: the rest is not shown]`),
  );
});

test('a path is whole however much is to be written there', () => {
  const input = {content: 'x'.repeat(50 * LIMIT), file_path: '/lamp'};

  expect(relayed('Write', input)).toEqual(permission('Write', '/lamp'));
});

test('arguments that are too many to send say that they were cut', () => {
  const request = relayed('Bash', {command: 'ls', more: Array<string>(50).fill('x'.repeat(LIMIT))});

  expect(request).toEqual(permission('Bash', expect.stringMatching(/^{"command":"ls".+\n… \[cut/)));
});

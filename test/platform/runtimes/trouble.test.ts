import {runtimes} from '../../../src/platform/runtimes/index.ts';
import {payloadOf} from './support.ts';

const {claude, codex, pi} = runtimes;

const codexFailing = (error: string) => codex.readReport({...payloadOf('codex', 'PostModelRequest-failed'), error});
const piReporting = (fields: object) => pi.readReport({session_id: 'one', ...fields});

test.each([
  ['claude', 'StopFailure-rate_limit', 'rate_limited', undefined],
  ['claude', 'StopFailure-authentication_failed', 'auth_failed', undefined],
  ['claude', 'StopFailure-server_error', undefined, undefined],
  ['claude', 'Stop', undefined, true],
  ['claude', 'PermissionRequest-Bash', undefined, true],
  ['claude', 'UserPromptSubmit', undefined, undefined],
  ['codex', 'PostModelRequest-failed', 'rate_limited', undefined],
  ['codex', 'PostModelRequest-cancelled', undefined, undefined],
  ['codex', 'PostModelRequest-completed', undefined, true],
] as const)("%s's %s has the trouble %s, and an answer is %s", (type, name, kind, modelAnswered) => {
  const report = runtimes[type].readReport(payloadOf(type, name));

  expect(report.trouble?.kind).toBe(kind);
  expect(report.modelAnswered).toBe(modelAnswered);
});

test.each([
  ["You've hit your usage limit. Try again at 4:10 PM.", 'rate_limited'],
  ['Quota exceeded. Check your plan and billing details.', 'rate_limited'],
  ['400 {"message":"Your credit balance is too low"}', 'rate_limited'],
  ['unexpected status 401 Unauthorized: invalid x-api-key, url: http://127.0.0.1:4010/v1/responses', 'auth_failed'],
  ['400: API key not valid. Please pass a valid API key.', 'auth_failed'],
  ['Your access token could not be refreshed. Please log out and sign in again.', 'auth_failed'],
  ['404: The model `gpt-9` does not exist or you do not have access to it.', 'model_unavailable'],
  ['404 {"type":"error","error":{"type":"not_found_error","message":"model: claude-9"}}', 'model_unavailable'],
  ['unexpected status 403 Forbidden: Project `lamp` does not have access to model `gpt-9`', 'model_unavailable'],
  ["The 'gpt-9' model is not supported when using Codex with a ChatGPT account.", 'model_unavailable'],
  ['unexpected status 503 Service Unavailable: the model is not available, rate limit of upstream', undefined],
  ['unexpected status 404 Not Found: no such route', undefined],
  ['400: the prompt has 429 images, and 401 is the most', undefined],
  ['stream disconnected before completion: error sending request for url (http://127.0.0.1:429/v1)', undefined],
])('%j is %s', (error, kind) => {
  expect(codexFailing(error).trouble?.kind).toBe(kind);
  expect(piReporting({event: 'message_end', stop_reason: 'error', error}).trouble?.kind).toBe(kind);
});

test('a reply that only talks of an error is no trouble', () => {
  const stop = {...payloadOf('claude', 'Stop'), last_assistant_message: '429 Too Many Requests'};

  expect(claude.readReport(stop).trouble).toBeUndefined();
});

test('only the end of a quick tool call shows that the model has just answered', () => {
  const after = (ms: number) => claude.readReport({...payloadOf('claude', 'PostToolUse-Bash'), duration_ms: ms});

  expect([after(40).modelAnswered, after(600_000).modelAnswered]).toEqual([true, undefined]);
});

test.each([
  [{event: 'after_provider_response', status: 429}, 'rate_limited', undefined],
  [{event: 'after_provider_response', status: 401}, 'auth_failed', undefined],
  [{event: 'after_provider_response', status: 529}, undefined, undefined],
  [{event: 'after_provider_response', status: 200}, undefined, undefined],
  [{event: 'message_end', stop_reason: 'aborted', error: 'Aborted after a rate limit'}, undefined, undefined],
  [{event: 'message_end', stop_reason: 'toolUse'}, undefined, true],
])("pi's %j has the trouble %s, and an answer is %s", (sent, kind, modelAnswered) => {
  const report = piReporting(sent);

  expect([report.trouble?.kind, report.modelAnswered]).toEqual([kind, modelAnswered]);
});

test.each([
  'Incorrect API key provided: hunter2',
  'sent Bearer hunter2',
  'url: https://ada:hunter2@example.com/v1',
  'url: https://example.com/v1?key=hunter2&alt=sse',
  'refused sk-ant-hunter2',
  'refused s\x1b[0mk-ant-hunter2',
  'refused 0123456789hunter2abcdef',
])('no key is left in %j', (text) => {
  const {trouble} = codexFailing(`401: ${text}`);

  expect(trouble?.detail).toMatch(/^401: .*\*\*\*/);
  expect(trouble?.detail).not.toContain('hunter2');
});

test('a detail is one short line that still names the model', () => {
  const {trouble} = codexFailing(`The model claude-sonnet-4-5-20250929\ndoes not exist. ${'Sorry. '.repeat(99)}`);

  expect(trouble?.detail).toMatch(/^The model claude-sonnet-4-5-20250929 does not exist\..{1,150}…$/);
});

import {askingPermission, askingQuestion, hookPayload, type HookPayload} from '../hook-payload.ts';
import {conversationOf} from '../reports.ts';
import type {Report} from '../runtime.ts';

const working = (): Report => ({activity: 'working'});
const idle = (): Report => ({activity: 'idle'});

const readers = new Map<string, (payload: HookPayload) => Report>([
  ['SessionStart', working],
  ['UserPromptSubmit', working],
  ['PreToolUse', (payload) => (payload.tool_name === 'request_user_input' ? askingQuestion(payload) : working())],
  ['PermissionRequest', askingPermission],
  ['PostToolUse', working],
  ['Stop', idle],
  ['Interrupt', idle],
]);

export const HOOK_EVENTS = [...readers.keys()];

export function readReport(json: unknown): Report {
  const {data: payload} = hookPayload.safeParse(json);
  const read = payload && readers.get(payload.hook_event_name);
  if (!read) return {};
  const report = read(payload);
  if (payload.agent_id) return report;
  return {...report, conversation: conversationOf(payload.session_id, payload.transcript_path)};
}

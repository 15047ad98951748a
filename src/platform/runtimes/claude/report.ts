import type * as z from 'zod';
import {askingPermission, askingQuestion, hookPayload} from '../hook-payload.ts';
import {asking, conversationOf, optionalText} from '../reports.ts';
import type {Report} from '../runtime.ts';

const claudePayload = hookPayload.extend({notification_type: optionalText, message: optionalText});

type Payload = z.infer<typeof claudePayload>;

const working = (): Report => ({activity: 'working'});
const idle = (): Report => ({activity: 'idle'});

const readers = new Map<string, (payload: Payload) => Report>([
  ['SessionStart', ({source}) => (source === 'clear' ? idle() : {})],
  ['UserPromptSubmit', working],
  [
    'PermissionRequest',
    (payload) => (payload.tool_name === 'AskUserQuestion' ? askingQuestion(payload) : askingPermission(payload)),
  ],
  ['PostToolUse', working],
  ['PostToolUseFailure', working],
  ['Elicitation', ({message}) => asking(message ?? 'a question')],
  ['ElicitationResult', working],
  ['Notification', ({notification_type: type}) => (type === 'idle_prompt' ? idle() : {})],
  ['Stop', idle],
  ['StopFailure', idle],
]);

export const HOOK_EVENTS = [...readers.keys()];

export function readReport(json: unknown): Report {
  const {data: payload} = claudePayload.safeParse(json);
  const read = payload && readers.get(payload.hook_event_name);
  if (!read) return {};
  return {...read(payload), conversation: conversationOf(payload.session_id, payload.transcript_path)};
}

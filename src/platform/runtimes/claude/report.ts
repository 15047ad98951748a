import * as z from 'zod';
import {askingFirstQuestion, hookPayload, ofSubAgent} from '../hook-payload.ts';
import {conversationOf, optionalText} from '../reports.ts';
import {askingPermission, askingQuestion} from '../requests.ts';
import type {Report, Trouble} from '../runtime.ts';
import {failure, kindOfFailure} from '../trouble.ts';

/** The end of a longer tool call says nothing of how the model is now. */
const JUST_NOW_MS = 5000;

/** By Claude Code's name for an error, in a hook's payload or in its stream. */
export const TROUBLES = new Map<string, Trouble['kind']>([
  ['rate_limit', 'rate_limited'],
  ['billing_error', 'rate_limited'],
  ['authentication_failed', 'auth_failed'],
  ['oauth_org_not_allowed', 'auth_failed'],
  ['model_not_found', 'model_unavailable'],
]);

const claudePayload = hookPayload.extend({
  notification_type: optionalText,
  message: optionalText,
  last_assistant_message: optionalText,
  context_window: z.object({context_window_size: z.int().positive()}).optional().catch(undefined),
  duration_ms: z.number().catch(Infinity),
  background_tasks: z.array(z.unknown()).optional().catch(undefined),
});

type Payload = z.infer<typeof claudePayload>;

const idle = (): Report => ({activity: 'idle'});
const answered = (isSo: unknown): Report => (isSo ? {modelAnswered: true} : {});
const afterTool = ({duration_ms: ms}: Payload): Report => ({activity: 'working', ...answered(ms <= JUST_NOW_MS)});

function beforeDialog(payload: Payload): Report {
  const {tool_name: tool, tool_input: input} = payload;
  const report = tool === 'AskUserQuestion' ? askingFirstQuestion(payload) : askingPermission(tool, input);
  return {...report, modelAnswered: true};
}

function afterTurn({last_assistant_message: answer, background_tasks: tasks}: Payload): Report {
  return {...idle(), ...answered(answer), background: tasks?.length};
}

function afterFailure({error = '', last_assistant_message: message}: Payload): Report {
  if (error === 'server_error') return idle();
  // Claude Code calls every 403 a failure to authenticate, even one that refuses only the model.
  const said = kindOfFailure(message ?? '');
  const kind = said === 'model_unavailable' ? said : (TROUBLES.get(error) ?? said);
  return {...idle(), ...failure(message || error, kind)};
}

const readers = new Map<string, (payload: Payload) => Report>([
  ['SessionStart', ({source}) => (source === 'clear' ? idle() : {})],
  ['UserPromptSubmit', ({prompt}) => ({activity: 'working', prompt})],
  ['PermissionRequest', beforeDialog],
  ['PostToolUse', afterTool],
  ['PostToolUseFailure', afterTool],
  ['Elicitation', ({message}) => askingQuestion(message)],
  ['ElicitationResult', () => ({activity: 'working'})],
  ['Notification', ({notification_type: type}) => (type === 'idle_prompt' ? idle() : {})],
  ['Stop', afterTurn],
  ['StopFailure', afterFailure],
]);

export const HOOK_EVENTS = [...readers.keys()];

export function readReport(json: unknown): Report {
  const {data: payload} = claudePayload.safeParse(json);
  const read = payload && readers.get(payload.hook_event_name);
  if (!read) return {};
  const report = {event: payload.hook_event_name, ...read(payload)};
  if (payload.agent_id) return ofSubAgent(report);
  return {
    ...report,
    conversation: conversationOf(payload.session_id, payload.transcript_path),
    contextWindow: payload.context_window?.context_window_size,
  };
}

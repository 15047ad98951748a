import type * as z from 'zod';
import {askingFirstQuestion, hookPayload, ofSubAgent} from '../hook-payload.ts';
import {conversationOf, optionalText} from '../reports.ts';
import {askingPermission} from '../requests.ts';
import type {Report} from '../runtime.ts';
import {failure} from '../trouble.ts';

const codexPayload = hookPayload.extend({kind: optionalText, status: optionalText, thread_id: optionalText});

type Payload = z.infer<typeof codexPayload>;

const working = (): Report => ({activity: 'working'});
const idle = (): Report => ({activity: 'idle'});

function afterModelRequest({status, error = ''}: Payload): Report {
  if (status === 'completed') return {modelAnswered: true};
  return status === 'failed' ? failure(error) : {};
}

const readers = new Map<string, (payload: Payload) => Report>([
  ['SessionStart', working],
  ['UserPromptSubmit', ({prompt}) => ({...working(), prompt})],
  ['PreToolUse', (payload) => (payload.tool_name === 'request_user_input' ? askingFirstQuestion(payload) : working())],
  ['PermissionRequest', ({tool_name: tool, tool_input: input}) => askingPermission(tool, input)],
  ['PostToolUse', working],
  ['PostModelRequest', afterModelRequest],
  ['Stop', idle],
  ['Interrupt', idle],
]);

export const HOOK_EVENTS = [...readers.keys()];

export function readReport(json: unknown): Report {
  const {data: payload} = codexPayload.safeParse(json);
  const read = payload && readers.get(payload.hook_event_name);
  if (!read || isErrand(payload)) return {};
  const report = {event: payload.hook_event_name, ...read(payload)};
  if (payload.agent_id) return ofSubAgent(report);
  return {...report, conversation: conversationOf(payload.session_id, payload.transcript_path)};
}

/** A request that is not a step of the agent's own turn, such as the one that names the conversation. */
function isErrand({hook_event_name: event, kind, thread_id: thread, session_id: session}: Payload): boolean {
  return event === 'PostModelRequest' && (kind !== 'sampling' || thread !== session);
}

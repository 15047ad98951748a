import * as z from 'zod';
import {asking, conversationId, conversationOf, optionalText} from '../reports.ts';
import {askingPermission, askingQuestion} from '../requests.ts';
import type {Report} from '../runtime.ts';
import {failure} from '../trouble.ts';

const FINISHED_REPLIES = new Set(['stop', 'toolUse', 'length']);

/** What Caco's extension sends: pi has no hook payloads of its own. */
const extensionPayload = z.object({
  event: optionalText,
  session_id: conversationId,
  session_file: optionalText,
  activity: z.enum(['working', 'idle', 'asking']).optional(),
  title: optionalText,
  prompt: optionalText,
  tool_name: optionalText,
  tool_input: z.unknown().optional(),
  status: z.number().catch(0),
  stop_reason: z.string().catch(''),
  error: z.string().catch(''),
});

type Payload = z.infer<typeof extensionPayload>;

const question = z.object({question: optionalText, options: z.array(z.string()).catch([])});

function beforeQuestion({tool_input: input}: Payload): Report {
  const {data} = question.safeParse(input);
  return askingQuestion(data?.question, data?.options);
}

/** A status of 200 proves nothing, since the stream may yet fail. Only a finished reply does. */
function afterReply({stop_reason: reason, error}: Payload): Report {
  if (FINISHED_REPLIES.has(reason)) return {modelAnswered: true};
  return reason === 'error' ? failure(error) : {};
}

function activityOf({activity, title}: Payload): Report {
  return activity === 'asking' ? asking(title || 'a question') : {activity};
}

const readers = new Map<string | undefined, (payload: Payload) => Report>([
  ['input', ({prompt}) => ({prompt})],
  ['permission_request', ({tool_name: tool, tool_input: input}) => askingPermission(tool, input)],
  ['question', beforeQuestion],
  ['after_provider_response', ({status}) => failure(`HTTP ${status} from the provider`)],
  ['message_end', afterReply],
]);

export function readReport(json: unknown): Report {
  const {data: payload} = extensionPayload.safeParse(json);
  if (!payload) return {};
  const read = readers.get(payload.event) ?? activityOf;
  const conversation = conversationOf(payload.session_id, payload.session_file);
  return {event: payload.event, ...read(payload), conversation};
}

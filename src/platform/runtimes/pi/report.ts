import * as z from 'zod';
import {asking, conversationId, conversationOf, optionalText} from '../reports.ts';
import type {Report} from '../runtime.ts';

/** What Caco's extension sends: pi has no hook payloads of its own. */
const extensionPayload = z.object({
  session_id: conversationId,
  session_file: optionalText,
  activity: z.enum(['working', 'idle', 'asking']).optional(),
  title: optionalText,
});

export function readReport(json: unknown): Report {
  const {data: payload} = extensionPayload.safeParse(json);
  if (!payload) return {};

  const conversation = conversationOf(payload.session_id, payload.session_file);
  if (payload.activity === 'asking') return {...asking(payload.title || 'a question'), conversation};
  return payload.activity ? {activity: payload.activity, conversation} : {conversation};
}

import * as z from 'zod';
import {parseJson} from '../files/parse-json.ts';
import {entry, textOf, time, toolCall, type LineReader} from './entry.ts';

/** Codex sends these in the user's name. */
const OWN_CONTEXT = /^(<(environment_context|user_instructions|turn_aborted)>|# AGENTS\.md instructions)/;

/** Codex's `event_msg` lines say the same things again. */
const item = z.object({
  type: z.literal('response_item'),
  timestamp: time,
  payload: z.discriminatedUnion('type', [
    z.object({type: z.literal('message'), role: z.enum(['user', 'assistant']), content: z.unknown()}),
    z.object({type: z.literal('function_call'), name: z.string(), arguments: z.string()}),
    z.object({type: z.literal('custom_tool_call'), name: z.string(), input: z.string()}),
    z.object({type: z.literal(['function_call_output', 'custom_tool_call_output']), output: z.unknown()}),
  ]),
});

const summary = z.object({type: z.literal('compacted'), timestamp: time, payload: z.object({message: z.string()})});

const line = z.discriminatedUnion('type', [item, summary]);

export const codexLines: LineReader = (json) => {
  const {data} = line.safeParse(json);
  if (!data) return [];
  if (data.type === 'compacted') return entry('note', data.timestamp, data.payload.message);

  const {timestamp: at, payload} = data;
  switch (payload.type) {
    case 'message': {
      const text = textOf(payload.content, (block) => !OWN_CONTEXT.test(block));
      return entry(payload.role, at, text);
    }
    case 'function_call':
      return entry('assistant', at, '', [toolCall(payload.name, parseJson(payload.arguments) ?? payload.arguments)]);
    case 'custom_tool_call':
      return entry('assistant', at, '', [toolCall(payload.name, payload.input)]);
    default:
      return entry('tool', at, textOf(payload.output));
  }
};

import * as z from 'zod';
import {entrySchema} from '../../hosts/none/protocol.ts';
import {optionalText} from '../reports.ts';

const text = z.string().catch('');

/** A message's content is either text or a list of blocks, of which only some are text. */
const content = z
  .union([z.string(), z.array(z.object({text}))])
  .catch('')
  .transform((given) => (typeof given === 'string' ? given : given.map((block) => block.text).join('')));

const toolResult = z.object({content}).catch({content: ''});

/** The records of pi's RPC mode that Caco reads, and one that it writes in their place. */
const rpcRecord = z.discriminatedUnion('type', [
  z.object({type: z.literal('caco_summary'), entries: z.array(entrySchema)}),
  z.object({type: z.literal(['agent_start', 'compaction_start'])}),
  z.object({type: z.literal('agent_settled'), aborted: z.boolean().catch(false)}),
  z.object({
    type: z.literal('message_update'),
    assistantMessageEvent: z.object({type: text, delta: text}),
  }),
  z.object({
    type: z.literal('message_end'),
    message: z.object({role: text, content, stopReason: text, errorMessage: text, display: z.boolean().catch(false)}),
  }),
  z.object({type: z.literal('tool_execution_start'), toolCallId: text, toolName: text, args: z.unknown().optional()}),
  z.object({type: z.literal('tool_execution_update'), toolCallId: text, partialResult: toolResult}),
  z.object({
    type: z.literal('tool_execution_end'),
    toolCallId: text,
    result: toolResult,
    isError: z.boolean().catch(false),
  }),
  z.object({type: z.literal('auto_retry_start'), attempt: z.number().catch(1), maxAttempts: z.number().catch(1)}),
  z.object({type: z.literal('extension_error'), event: text, error: text}),
  z.object({
    type: z.literal('extension_ui_request'),
    id: text,
    method: text,
    title: text,
    message: text,
    options: z.array(z.string()).catch([]),
    notifyType: text,
    statusKey: text,
    statusText: optionalText,
  }),
]);

export type RpcRecord = z.infer<typeof rpcRecord>;
export type RecordOf<Type> = Extract<RpcRecord, {type: Type}>;

/** These repeat whole messages, and are most of the stream. */
const REPEATS = /^\{"type":"(?:message_start|turn_end|agent_end|entry_appended)"/;
/** pi warns of this whenever Caco chooses the ID of a new conversation. */
const NEW_SESSION = /^\S*Warning: No project session found with id /;

/** Gives `output` for a line that is no record, as those of the bootstrap and of pi's standard error are. */
export function readRecord(line: string): RpcRecord | 'output' | undefined {
  if (REPEATS.test(line) || NEW_SESSION.test(line)) return undefined;
  if (!/^\{"(?:type|id)":/.test(line)) return 'output';
  try {
    return rpcRecord.safeParse(JSON.parse(line)).data;
  } catch {
    return 'output';
  }
}

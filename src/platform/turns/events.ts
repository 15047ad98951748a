import * as z from 'zod';
import {entrySchema} from '../hosts/none/protocol.ts';

const dialog = z.object({
  kind: z.enum(['permission', 'question']),
  summary: z.string(),
  text: z.string(),
  options: z.array(z.object({label: z.string(), meaning: z.enum(['allow', 'deny']).optional()})),
  takesText: z.boolean(),
});

/** What the runner prints, whichever tool it runs. A runner may be older than the daemon that reads it. */
export const turnEvent = z.discriminatedUnion('caco', [
  z.object({caco: z.literal('entry'), id: z.string().optional(), entry: entrySchema}),
  z.object({caco: z.literal('result'), id: z.string(), output: z.string(), status: z.enum(['done', 'failed'])}),
  z.object({caco: z.literal('ask'), id: z.string(), dialog}),
  z.object({caco: z.literal('settled'), id: z.string()}),
]);

/** What the daemon writes to the runner. `abort` is pi's word, so that one line interrupts any tool. */
export const turnOrder = z.discriminatedUnion('type', [
  z.object({type: z.literal('abort')}),
  z.object({
    type: z.literal('answer'),
    id: z.string(),
    answer: z.union([z.object({option: z.int()}), z.object({text: z.string()})]),
  }),
]);

export type TurnEvent = z.infer<typeof turnEvent>;
export type TurnOrder = z.infer<typeof turnOrder>;
export type TurnDialog = z.infer<typeof dialog>;

/** Gives nothing for a line that is not a JSON object. */
export function jsonOf(line: string): object | undefined {
  try {
    return line.trimStart().startsWith('{') ? (JSON.parse(line) as object) : undefined;
  } catch {
    return undefined;
  }
}

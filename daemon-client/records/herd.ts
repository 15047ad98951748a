import * as z from 'zod';
import {agentTypes} from './agent.ts';
import {delegationRecord} from './child.ts';

/** A definition that a child can be started from. */
export const rosterEntry = () =>
  z.object({
    name: z.string(),
    /** Null where the child takes its parent's. */
    type: z.enum(agentTypes).nullable(),
    model: z.string().nullable(),
    /** The first sentence of the definition's. */
    description: z.string(),
  });
export type RosterEntry = z.infer<ReturnType<typeof rosterEntry>>;

const logEntry = () => z.object({at: z.iso.datetime(), event: z.string(), text: z.string()});
export type ChildLogEntry = z.infer<ReturnType<typeof logEntry>>;

/** What a child was asked, and what came of it. */
export const childReport = () =>
  delegationRecord()
    .pick({outcome: true, verdict: true, findings: true, question: true})
    .extend({
      task: z.string(),
      /** The text of its `result.md`. */
      result: z.string().nullable(),
      log: z.array(logEntry()),
    });
export type ChildReport = z.infer<ReturnType<typeof childReport>>;

import * as z from 'zod';
import {dollars, identifier, instant, type Findings, type UsageReader} from './reader.ts';
import {tokens, total} from './tokens.ts';

const cost = z.object({total: dollars, totalFromProvider: z.boolean().catch(false)});

const spending = z.object({
  role: z.string().optional(),
  model: identifier.optional(),
  usage: tokens.extend({cost: cost.optional().catch(undefined)}).optional(),
});

/** A reply or a tool's result has its usage in `message`. A summary or an errand has it in the line itself. */
const line = spending.extend({id: identifier, timestamp: instant, message: spending.optional()});

/** A summary names no model, and is taken to be by that of the last reply. */
const memory = z.object({model: z.string().default('unknown')});

type Memory = z.infer<typeof memory>;

function read(json: unknown, remembered: Memory): Findings {
  const {data} = line.safeParse(json);
  if (!data) return {};
  const {role, model = remembered.model, usage} = data.message ?? data;
  if (!usage || total(usage) === 0) return {};

  const {cost: said, ...used} = usage;
  // pi works out 0 for a model whose price it does not know.
  const cost = said && (said.total > 0 || said.totalFromProvider) ? said.total : null;
  // An ID is unique only within a file, and a fork copies both it and the time.
  const entries = [{key: `${data.id}:${data.timestamp}`, at: data.timestamp, model, ...used, cost}];
  if (role !== 'assistant') return {entries};
  remembered.model = model;
  return {entries, context: {tokens: total(used), window: null}};
}

export const piUsage: UsageReader<Memory> = {memory, read};

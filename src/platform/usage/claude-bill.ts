import * as z from 'zod';
import {dollars, identifier, optionalCount, tokenCount} from './reader.ts';
import {covers, minus, NO_TOKENS, tokens, total, type Tokens} from './tokens.ts';

export const MOST_MODELS = 32;

export const modelTokens = tokens.extend({model: z.string()});
export const charge = modelTokens.extend({cost: z.number()});

export type ModelTokens = z.infer<typeof modelTokens>;
export type Charge = z.infer<typeof charge>;

const modelUsage = z.object({
  inputTokens: tokenCount,
  outputTokens: tokenCount,
  cacheReadInputTokens: optionalCount,
  cacheCreationInputTokens: optionalCount,
  costUSD: dollars,
});

/** Claude Code writes this as it exits. It counts sub-agents and errands too, and runs on through resumes and forks. */
export const costState = z.object({
  type: z.literal('cost-state'),
  startTime: z.number(),
  hasUnknownModelCost: z.boolean(),
  modelUsage: z.record(identifier, modelUsage).refine((models) => Object.keys(models).length <= MOST_MODELS),
});

export function chargesIn({modelUsage: models}: z.infer<typeof costState>): Charge[] {
  return Object.entries(models).map(([name, usage]) => ({
    // A reply names its model without the `[1m]` that chose the size of the context.
    model: name.replace(/\[\w+\]$/, ''),
    input: usage.inputTokens,
    output: usage.outputTokens,
    cacheRead: usage.cacheReadInputTokens,
    cacheWrite: usage.cacheCreationInputTokens,
    cost: usage.costUSD,
  }));
}

export function ofModel<Item extends ModelTokens>(items: Item[], model: string): Item | undefined {
  return items.find((item) => item.model === model);
}

/**
 * What was charged between two totals. It is nothing unless that accounts for every reply in between, which it does
 * not after a run that was killed before it could write its total.
 */
export function billFor(replies: ModelTokens[], before: Charge[], after: Charge[]): Charge[] {
  const bill = after.map(({model, cost, ...used}) => {
    const earlier = ofModel(before, model);
    return {model, ...minus(used, earlier ?? NO_TOKENS), cost: cost - (earlier?.cost ?? 0)};
  });
  const addsUp =
    bill.every((item) => item.cost >= 0 && covers(item, NO_TOKENS) && ofModel(bill, item.model) === item) &&
    replies.every((used) => covers(ofModel(bill, used.model) ?? NO_TOKENS, used));
  return addsUp ? bill.filter((item) => total(item) > 0) : [];
}

/** Claude Code gives no cost for one reply, so a model's is shared out by tokens. The sum is exact. */
export function shareOf(item: Charge, used: Tokens): number {
  return (item.cost * total(used)) / total(item);
}

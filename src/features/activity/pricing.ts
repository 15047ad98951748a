import type {Usage} from '../../../daemon-client/records/usage.ts';
import type {Price} from '../../platform/config/supervision-schema.ts';

/** Sums of one model's requests, all of which have a cost or none of which has. */
export interface UsageSums {
  model: string;
  input: number;
  output: number;
  cache_read: number;
  cache_write: number;
  cost: number | null;
}

/** The CLI's own figure comes first, then the config's price. With neither, the cost is unknown. */
export function totalUsage(sums: readonly UsageSums[], prices: readonly Price[]): Usage {
  const total = (amountOf: (sum: UsageSums) => number) => sums.reduce((sum, part) => sum + amountOf(part), 0);
  const costOf = (sum: UsageSums) => sum.cost ?? priced(sum, priceOf(sum.model, prices));
  const unpriced = sums.filter((sum) => costOf(sum) === undefined && tokensOf(sum) > 0).map(({model}) => model);
  const known = Math.round(total((sum) => costOf(sum) ?? 0) * 1e6) / 1e6;
  return {
    tokens: total(tokensOf),
    input_tokens: total(({input}) => input),
    output_tokens: total(({output}) => output),
    cache_read_tokens: total((sum) => sum.cache_read),
    cache_write_tokens: total((sum) => sum.cache_write),
    cost_usd: unpriced.length > 0 ? null : known,
    known_cost_usd: known,
    unpriced_models: [...new Set(unpriced)].sort(),
  };
}

function tokensOf(sum: UsageSums): number {
  return sum.input + sum.output + sum.cache_read + sum.cache_write;
}

function priceOf(model: string, prices: readonly Price[]): Price | undefined {
  const name = model.toLowerCase();
  return prices.find((price) => {
    const pattern = price.model.toLowerCase();
    return pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : name === pattern;
  });
}

function priced(sum: UsageSums, price: Price | undefined): number | undefined {
  if (!price) return undefined;
  const fresh = sum.input * price.input + sum.output * price.output;
  const cached =
    sum.cache_read * (price.cache_read ?? price.input) + sum.cache_write * (price.cache_write ?? price.input);
  return (fresh + cached) / 1e6;
}

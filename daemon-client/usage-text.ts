import type {Context, Usage} from './records/usage.ts';

export function dollars(amount: number): string {
  return amount > 0 && amount < 0.005 ? '<$0.01' : `$${amount.toFixed(2)}`;
}

/** An unknown price never reads as nothing. */
export function costText({cost_usd: cost, known_cost_usd: known}: Usage): string {
  if (cost !== null) return dollars(cost);
  return known > 0 ? `${dollars(known)}+?` : 'unknown';
}

export function tokensText(tokens: number): string {
  if (tokens < 1000) return String(tokens);
  return tokens < 999_500 ? `${Math.round(tokens / 1000)}k` : `${(tokens / 1e6).toFixed(1)}M`;
}

/** A share of the window where its size is known, and else the tokens. */
export function contextText({tokens, window}: Context): string {
  return window ? `${Math.round((100 * tokens) / window)}%` : tokensText(tokens);
}

import type {Output} from './catalog/index.ts';
import type {Agent} from './records/agent.ts';
import type {Context, Usage} from './records/usage.ts';

export type Cost = Pick<Usage, 'cost_usd' | 'known_cost_usd'>;

/** Nothing if none of them has used a model. One part with no price makes the whole a lower bound. */
export function totalCost(parts: readonly (Cost | null | undefined)[]): Cost | undefined {
  const costs = parts.filter((part) => part !== null && part !== undefined);
  if (costs.length === 0) return undefined;
  const known = costs.reduce((sum, cost) => sum + cost.known_cost_usd, 0);
  return {known_cost_usd: known, cost_usd: costs.some((cost) => cost.cost_usd === null) ? null : known};
}

export function dollars(amount: number): string {
  return amount > 0 && amount < 0.005 ? '<$0.01' : `$${amount.toFixed(2)}`;
}

/** An unknown price never reads as nothing. */
export function costText({cost_usd: cost, known_cost_usd: known}: Cost): string {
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

export function usageFacts({usage, context}: Pick<Agent, 'usage' | 'context'>): Record<string, string | null> {
  const cached = usage ? usage.cache_read_tokens + usage.cache_write_tokens : 0;
  const unpriced = usage?.unpriced_models.length ? `; no price for ${usage.unpriced_models.join(', ')}` : '';
  return {
    tokens:
      usage &&
      `${tokensText(usage.input_tokens)} in, ${tokensText(usage.output_tokens)} out, ${tokensText(cached)} cached`,
    context:
      context &&
      `${tokensText(context.tokens)} tokens${context.window ? `, ${contextText(context)} of its window` : ''}`,
    cost: usage && costText(usage) + unpriced,
  };
}

/** A table each by agent, project and day. The first row of each holds its headings. */
export function costTables({agents, projects, days, total}: Output<'cost'>): string[][][] {
  const headings = ['IN', 'OUT', 'CACHED', 'COST'];
  const figures = (usage: Usage) => [
    ...[usage.input_tokens, usage.output_tokens, usage.cache_read_tokens + usage.cache_write_tokens].map(tokensText),
    costText(usage),
  ];
  return [
    [
      ['AGENT', ...headings, 'CONTEXT'],
      ...agents.map((row) => [row.name, ...figures(row), row.context ? contextText(row.context) : '']),
    ],
    [['PROJECT', ...headings], ...projects.map((row) => [row.project, ...figures(row)])],
    [['DAY', ...headings], ...days.map((row) => [row.day, ...figures(row)]), ['total', ...figures(total)]],
  ];
}

export function unpricedNote({unpriced_models: models}: Usage): string[] {
  return models.length > 0
    ? [`No price is known for ${models.join(', ')}. Give one under \`prices\` in config.yaml.`]
    : [];
}

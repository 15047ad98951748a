import type {BuiltInRule} from './layout.ts';
import type {Finding, Verdict} from './reading.ts';
import {compileMatch, type Region, type ScreenRule} from './rule.ts';

export type Match = Finding & {screen: Verdict};

type Regions = Partial<Record<Region, string>>;

const compiled = new WeakMap<ScreenRule, BuiltInRule>();

/** Every rule that matches, in order, each with the line on which it does. */
export function matchRules(rules: readonly BuiltInRule[], regions: Regions): Match[] {
  return rules.flatMap(({name, where, match, screen}) => {
    const region = regions[where];
    const at = region ? region.search(match) : -1;
    if (!region || at < 0) return [];
    const line = region.slice(region.lastIndexOf('\n', at) + 1).split('\n', 1)[0];
    return {rule: name, text: line ?? '', screen};
  });
}

export function matchOwnRules(rules: readonly ScreenRule[], regions: Regions): Match[] {
  return matchRules(rules.map(compile), regions);
}

function compile(rule: ScreenRule): BuiltInRule {
  const name = rule.name ?? `${rule.where} matches ${rule.match}`;
  const ready = compiled.get(rule) ?? {...rule, name, match: compileMatch(rule.match)};
  compiled.set(rule, ready);
  return ready;
}

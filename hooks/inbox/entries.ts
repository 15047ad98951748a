import type {AllowRule, Choice} from '../../daemon-client/records/choice.ts';

export type Way = {label: string} & (
  {does: 'choose'; option: number} | {does: 'write' | 'open_pane' | 'open_diff' | 'revoke' | 'nothing'}
);

/** One row of the Inbox: identical prompts, or a rule. */
export type Entry = {key: string; ways: Way[]} & (
  {kind: 'prompt'; first: Choice; choices: readonly Choice[]} | {kind: 'rule'; rule: AllowRule}
);

/** The prompts, oldest first, and then the rules. */
export function entriesOf(choices: readonly Choice[], rules: readonly AllowRule[]): Entry[] {
  const groups = new Map<string, [Choice, ...Choice[]]>();
  for (const choice of choices) {
    const group = groups.get(choice.group);
    if (group) group.push(choice);
    else groups.set(choice.group, [choice]);
  }
  const ruleWays: Way[] = [
    {label: 'Keep it', does: 'nothing'},
    {label: 'Revoke it, so that agents ask again', does: 'revoke'},
  ];
  return [
    ...[...groups].map(([key, group]): Entry => ({
      key,
      kind: 'prompt',
      first: group[0],
      choices: group,
      ways: waysOf(group[0]),
    })),
    ...rules.map((rule): Entry => ({key: rule.id, kind: 'rule', rule, ways: ruleWays})),
  ];
}

/** Where the cursor starts. A program that offers `[y/N]` means No by a bare Enter, and so does the Inbox. */
export function usualWay(entry: Entry | undefined): number {
  const meansNo = entry?.kind === 'prompt' && /[[(]y(es)? ?\/ ?N[oO]?[\])/]/.test(entry.first.question);
  return meansNo ? Math.max(0, entry.first.options.indexOf('No')) : 0;
}

/** Caco asks it about the agent, and the agent's terminal does not show it. */
export function isCacosOwn(kind: Choice['kind']): boolean {
  return kind === 'landing' || kind === 'escalation';
}

function waysOf({kind, options, takes_text: takesText, agent_name: name}: Choice): Way[] {
  const writing = kind === 'landing' ? 'Decline, and tell the agent why…' : 'Answer in your own words…';
  return [
    ...options.map((label, index): Way => ({label, does: 'choose', option: index + 1})),
    ...(takesText ? [{label: writing, does: 'write'} as const] : []),
    ...(isCacosOwn(kind) ? [{label: `Show the diff of ${name}`, does: 'open_diff'} as const] : []),
    {label: `Go to the pane of ${name}`, does: 'open_pane'},
  ];
}

import type {Agent} from '../../daemon-client/records/agent.ts';
import {oneLine} from '../../daemon-client/text.ts';
import {costText} from '../../daemon-client/usage-text.ts';
import {childrenOf, rolledUpCost} from '../../hooks/agents/children.ts';
import {missionLook, outcomeLook} from '../../hooks/delegation/look.ts';
import {span} from '../../hooks/screen/cells.ts';
import type {Span} from '../../hooks/screen/style.ts';
import type {Theme} from '../../hooks/screen/themes.ts';

export function hasDelegationFlags(agent: Agent): boolean {
  const {delegation, mission} = agent;
  if (delegation || (mission && mission.status !== 'off')) return true;
  return childrenOf(agent).some(({state, usage}) => state !== 'discarded' || usage);
}

/** What has become of a child's task, or of a parent's run and children. */
export function delegationFlags(agent: Agent, theme: Theme, inFull: boolean): Span[] {
  return agent.delegation ? childFlags(agent, theme, inFull) : parentFlags(agent, theme, inFull);
}

function childFlags(child: Agent, theme: Theme, inFull: boolean): Span[] {
  const {delegation, usage} = child;
  const {word, tone} = outcomeLook(child);
  const question = inFull && delegation?.question ? `: ${oneLine(delegation.question.slice(0, 500))}` : '';
  const flags = [span(word + question, theme[tone])];
  if (delegation?.verdict)
    flags.push(span(delegation.verdict, theme[delegation.verdict === 'ok' ? 'good' : 'warning']));
  if (delegation?.policy === 'herd' && delegation.taken) flags.push(span('taken', theme.muted));
  if (usage) flags.push(span(costText(usage).replace('unknown', 'cost ?'), theme.muted));
  return flags;
}

function parentFlags(parent: Agent, theme: Theme, inFull: boolean): Span[] {
  const flags: Span[] = [];
  if (parent.mission && parent.mission.status !== 'off') {
    const {word, tone} = missionLook(parent.mission, Date.now());
    flags.push(span(word, theme[tone]));
  }
  const children = childrenOf(parent).filter(({state}) => state !== 'discarded');
  const cost = childrenOf(parent).length > 0 && rolledUpCost(parent);
  if (cost) flags.push(span(`${costText(cost).replace('unknown', 'cost ?')} in all`));
  if (children.length > 0) flags.push(span(tally(children, inFull), theme.muted));
  return flags;
}

/** `2/3 done`, or in full `2 done, 1 blocked`. */
function tally(children: readonly Agent[], inFull: boolean): string {
  const counts = new Map<string, number>();
  for (const {word} of children.map(outcomeLook)) counts.set(word, (counts.get(word) ?? 0) + 1);
  if (!inFull) return `${counts.get('done') ?? 0}/${children.length} done`;
  return [...counts].map(([word, amount]) => `${amount} ${word}`).join(', ');
}

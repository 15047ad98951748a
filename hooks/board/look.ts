import type {Agent} from '../../daemon-client/records/agent.ts';
import type {Card} from '../../daemon-client/records/bead.ts';
import {oneLine} from '../../daemon-client/text.ts';
import {needsYou, stateLook} from '../agents/groups.ts';
import {span} from '../screen/cells.ts';
import type {Span} from '../screen/style.ts';
import type {Theme} from '../screen/themes.ts';
import {agentOfCard} from './store.ts';

/** More of a text than any line has room for. */
const LINE_CHARACTERS = 600;

/** A newer daemon may know more. */
const EVIDENCE: Partial<Record<string, string>> = {
  plan: 'a plan',
  commit: 'a commit',
  test: 'a passed test',
  still_tested: 'a test that still holds',
  approval: 'an approval',
  dependencies: 'its dependencies closed',
  reason: 'a reason',
};

export function asLine(text: string): string {
  return oneLine(text.slice(0, LINE_CHARACTERS));
}

export function needsText(needs: readonly string[]): string {
  return needs.map((kind) => EVIDENCE[kind] ?? kind).join(', ');
}

export function prioritySpan({priority}: Card, theme: Theme): Span {
  return span(`P${priority}`, [theme.bad, theme.warning][priority] ?? theme.muted);
}

export function agentStateSpan(agent: Agent, theme: Theme): Span {
  const {glyph, word, tone} = stateLook(agent);
  return span(`${glyph} ${word}`, theme[tone]);
}

/** Its reason, with a glyph and a colour. */
export function reasonSpan(card: Card, theme: Theme): Span {
  const {status, reason, commit, blocked_by: blockers, assignee} = card;
  const agent = agentOfCard(card);
  const text = asLine(reason);
  if (status === 'closed') return commit ? span(`✓ ${text}`, theme.good) : span(`■ ${text}`, theme.muted);
  if (blockers.length > 0) return span(`‖ ${text}`, theme.warning);
  if (agent && needsYou(agent)) return span(text, theme.warning);
  return assignee ? span(`◆ ${text}`, theme.accent) : span(text, theme.muted);
}

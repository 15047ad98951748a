import type {Agent} from '../../daemon-client/records/agent.ts';
import {count, oneLine} from '../../daemon-client/text.ts';
import {isUnderWay} from '../../hooks/landing/items.ts';
import {landingLook} from '../../hooks/landing/look.ts';
import {span, toRow, type Row} from '../../hooks/screen/cells.ts';
import type {Span} from '../../hooks/screen/style.ts';
import type {Theme} from '../../hooks/screen/themes.ts';
import {delegationFlags, hasDelegationFlags} from './delegation-flags.ts';
import {friendFlags, hasNews} from './friend-flags.ts';

const NAMED = 3;

/** Its role, unless its name says that, and its beads. */
function boardText({name, role, bead, beads}: Agent): string {
  const held = listed(beads.length > 0 ? beads : bead ? [bead] : []);
  return [role !== name && role, held].filter(Boolean).join(' on ');
}

export function hasFlags(agent: Agent): boolean {
  const {landing, conflicts, comments, forks, friends} = agent;
  if (boardText(agent) || hasDelegationFlags(agent)) return true;
  return landing !== null || conflicts.length > 0 || comments > 0 || forks.length > 0 || friends.some(hasNews);
}

/** How an agent's work stands: its landing, the radar, its bead, its task or children, comments that wait, and its forks. */
export function flagsRow(agent: Agent, theme: Theme, {inFull = false} = {}): Row {
  const {landing, conflicts, comments} = agent;
  const flags: Span[] = [];
  if (conflicts.length > 0) {
    const named = conflicts.map(({name, files}) => (inFull ? `${name} (${listed(files)})` : name));
    flags.push(span(`⚠ ${listed(named)}`, theme.warning));
  }
  if (landing) {
    const {words, tone} = landingLook(landing);
    const where = landing.friend ? ` in ${landing.friend}` : '';
    const isOver = !isUnderWay(landing) && landing.status !== 'rejected';
    const why = inFull && ['rejected', 'checking'].includes(landing.status) ? `: ${oneLine(landing.reason)}` : '';
    // A conflict matters more than a landing that is over, and a narrow column shows only the first.
    flags.splice(isOver ? 1 : 0, 0, span(words + where + why, theme[tone]));
  }
  if (boardText(agent)) flags.push(span(boardText(agent), theme.literal));
  // A child's outcome matters more than how its work would merge with the target.
  flags.splice(agent.delegation ? 0 : flags.length, 0, ...delegationFlags(agent, theme, inFull));
  if (comments > 0) flags.push(span(count(comments, 'comment'), theme.muted));
  const asking = agent.forks.find(({activity}) => activity === 'asking');
  if (asking) flags.unshift(span(`fork ${asking.number} asks`, theme.warning));
  else if (agent.forks.length > 0) flags.push(span(count(agent.forks.length, 'fork'), theme.muted));
  flags.push(...friendFlags(agent.friends, theme, inFull));
  return toRow(...flags.flatMap((flag) => [span(' · ', theme.muted), flag]).slice(1));
}

function listed(names: readonly string[]): string {
  return names.slice(0, NAMED).join(', ') + (names.length > NAMED ? ` +${names.length - NAMED}` : '');
}

import {hasWork} from '../../daemon-client/checkout-text.ts';
import type {Agent} from '../../daemon-client/records/agent.ts';
import {isInQueue} from '../../daemon-client/records/landing.ts';
import {hasHandedOff} from '../../daemon-client/records/lineage.ts';
import {hasEnded} from '../../daemon-client/states.ts';

export interface Group {
  title: string;
  glyph: string;
  tone: 'warning' | 'good' | 'accent' | 'muted';
  holds: (agent: Agent) => boolean;
}

const isIdle = ({state, activity}: Agent) => state === 'dormant' || (state === 'running' && activity === 'idle');
const isOutOfReach = ({unreachable_since: since, state}: Agent) => since !== null && !hasEnded(state);
const isOver = ({state}: Agent) => state === 'completed' || state === 'stopped';
const isQueuedToLand = ({landing}: Agent) => landing !== null && isInQueue(landing.status);
const isAtEase = (agent: Agent) => isIdle(agent) || isOver(agent);
const isLanding = (agent: Agent) => isQueuedToLand(agent) || (agent.landing?.status === 'pr_open' && isAtEase(agent));

/** Its parent is told of a child's question or failure. What the parent cannot answer becomes a choice. */
function isWithItsParent({parent, delegation, state}: Agent): boolean {
  const outcome = parent === null ? undefined : delegation?.outcome;
  return outcome === 'blocked' || (state === 'failed' && Boolean(outcome));
}

export function needsYou(agent: Agent): boolean {
  const {state, choices, forks} = agent;
  if (agent.unreachable_since) return false;
  const isAsked = choices > 0 || forks.some(({activity}) => activity === 'asking');
  if (isWithItsParent(agent)) return isAsked;
  return state === 'waiting' || state === 'failed' || state === 'blocked' || isAsked;
}

/** Its work waits for the next role, not for the operator. */
function isBetweenTurns({driven, bead, state}: Agent): boolean {
  return driven && bead !== null && state === 'dormant';
}

/** Its changes are in its parent's checkout, or it is not done with them. */
function hasNothingToHandIn({delegation, mission}: Agent): boolean {
  if (mission?.worker) return true;
  return delegation !== null && (delegation.policy === 'agi' || delegation.taken || delegation.outcome === 'blocked');
}

export function isReadyToReview(agent: Agent): boolean {
  if (hasNothingToHandIn(agent)) return false;
  return hasWork(agent) && !isBetweenTurns(agent) && isAtEase(agent) && !isLanding(agent) && !hasHandedOff(agent);
}

/** It makes no progress, though nothing is asked of the operator. */
function isHeldUp({state, diagnosis, activity, delegation}: Agent): boolean {
  if (delegation?.outcome === 'blocked' && !hasEnded(state) && state !== 'paused') return true;
  if (state === 'recovering') return activity === 'idle';
  return state === 'stale' || state === 'retrying' || (state === 'running' && diagnosis !== 'healthy');
}

function isWorking(agent: Agent): boolean {
  return !isIdle(agent) && !hasEnded(agent.state) && agent.state !== 'paused' && agent.state !== 'pending';
}

const DISCARDED: Group = {title: 'DISCARDED', glyph: '·', tone: 'muted', holds: ({state}) => state === 'discarded'};

/** By what they need from the operator, most first. An agent is in the first group that holds it. */
export const groups: readonly Group[] = [
  {title: 'NEEDS YOU', glyph: '?', tone: 'warning', holds: needsYou},
  {title: 'UNREACHABLE', glyph: '~', tone: 'warning', holds: isOutOfReach},
  {title: 'HELD UP', glyph: '!', tone: 'warning', holds: isHeldUp},
  {title: 'WORKING', glyph: '●', tone: 'accent', holds: (agent) => isWorking(agent) && !isLanding(agent)},
  {title: 'READY TO REVIEW', glyph: '✓', tone: 'good', holds: isReadyToReview},
  {title: 'LANDING', glyph: '↓', tone: 'accent', holds: isLanding},
  {title: 'IDLE', glyph: '○', tone: 'muted', holds: isIdle},
  {title: 'PAUSED', glyph: '‖', tone: 'muted', holds: ({state}) => state === 'paused'},
  {title: 'QUEUED', glyph: '…', tone: 'muted', holds: ({state}) => state === 'pending'},
  {title: 'ENDED', glyph: '■', tone: 'muted', holds: (agent) => isOver(agent) || agent.state === 'failed'},
  DISCARDED,
];

export function groupOf(agent: Agent): Group {
  return groups.find((group) => group.holds(agent)) ?? DISCARDED;
}

/** A newer daemon may know more. */
const UNDER_WAY: Partial<Record<string, string>> = {
  pause: 'pausing',
  unpause: 'unpausing',
  stop: 'stopping',
  complete: 'ending',
  discard: 'discarding',
  sleep: 'dozing',
};
const AILMENTS: Partial<Record<Agent['diagnosis'], string>> = {rate_limited: 'limited', merge_conflict: 'conflict'};

/** A state as a glyph, a word and a colour, any one of which can be missed. */
export function stateLook(agent: Agent): {glyph: string; word: string; tone: Group['tone'] | 'bad'} {
  const word = agent.in_progress
    ? (UNDER_WAY[agent.in_progress] ?? agent.state)
    : (agent.state === 'running' && AILMENTS[agent.diagnosis]) || agent.state;
  if (isOutOfReach(agent)) return {glyph: '~', word: 'no contact', tone: 'warning'};
  if (agent.state === 'failed') return {glyph: '✗', word, tone: 'bad'};
  const {glyph, tone} = groupOf(agent);
  return {glyph: agent.state === 'starting' ? '◌' : glyph, word, tone: agent.state === 'recovering' ? 'warning' : tone};
}

/** Whether it has, or is about to have, a terminal to show. */
export function hasTerminal({state}: Agent): boolean {
  return !hasEnded(state) && state !== 'pending' && state !== 'retrying';
}

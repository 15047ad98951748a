import {createStore} from 'zustand/vanilla';
import type {Agent} from '../../daemon-client/records/agent.ts';
import type {DecisionPoint} from '../../daemon-client/records/decision-point.ts';
import {reveal, selectionStore, shownAgent} from '../agents/selection.ts';
import {fleetStore} from '../stores/fleet.ts';
import {isShowingTab, uiStore} from '../stores/ui.ts';
import {familyOf, type Member} from './family.ts';

/** What the cursor of the Lineage tab can rest on. */
export type Stop = {key: string; member: Member; point?: never} | {key: string; point: DecisionPoint; member?: never};

export interface Timeline {
  agentId: string;
  /** Newest first. */
  points: readonly DecisionPoint[];
  /** Why there are none, as when the checkout has been pruned. */
  problem?: string;
}

interface Outline {
  timeline: Timeline | undefined;
  /** The key of a stop. Without one, the cursor follows the latest point. */
  cursor: string | undefined;
}

export const outlineStore = createStore<Outline>(() => ({timeline: undefined, cursor: undefined}));

let drawn: {agents: unknown; agent: Agent; family: Member[]} | undefined;

export function isShowingLineage(): boolean {
  return isShowingTab('lineage');
}

export function followOutline(): void {
  uiStore.subscribe(({focus}, before) => {
    if (focus === 'lineage' && !isShowingLineage()) uiStore.setState({focus: 'list'});
    else if (focus === 'list' && before.focus === 'lineage') outlineStore.setState({cursor: undefined});
  });
  selectionStore.subscribe(({shownId}, before) => {
    if (shownId !== before.shownId && outlineStore.getState().cursor) outlineStore.setState({cursor: undefined});
  });
}

export function shownFamily(): Member[] {
  const [{agents}, agent] = [fleetStore.getState(), shownAgent()];
  if (!agent) return [];
  if (drawn?.agents !== agents || drawn.agent !== agent) drawn = {agents, agent, family: familyOf(agents, agent)};
  return drawn.family;
}

/** Nothing, while it is on its way. */
export function shownTimeline(): Timeline | undefined {
  const {timeline} = outlineStore.getState();
  return timeline?.agentId === shownAgent()?.id ? timeline : undefined;
}

export function stops(): Stop[] {
  return [
    ...shownFamily().map((member) => ({key: member.agent.id, member})),
    ...(shownTimeline()?.points ?? []).map((point) => ({key: point.id, point})),
  ];
}

export function currentStop(): Stop | undefined {
  const [all, {cursor}] = [stops(), outlineStore.getState()];
  const withKey = (wanted: string | undefined) => all.find(({key}) => key === wanted);
  return withKey(cursor) ?? all.find(({point}) => point) ?? withKey(shownAgent()?.id);
}

/** Gives the tab the keys. The cursor then stays on its point while the agent goes on. */
export function enterOutline(cursor = shownTimeline()?.points[0]?.id): void {
  uiStore.setState({tab: 'lineage', zoomed: false, focus: 'lineage'});
  outlineStore.setState({cursor});
}

export function moveInOutline(steps: number): void {
  const [all, current] = [stops(), currentStop()];
  const index = all.findIndex(({key}) => key === current?.key) + steps;
  outlineStore.setState({cursor: all[Math.max(0, Math.min(all.length - 1, index))]?.key});
}

export function visitRelative(id: string): void {
  reveal(id);
  enterOutline(id);
}

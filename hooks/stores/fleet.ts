import {createStore} from 'zustand/vanilla';
import {withLaterKeys} from '../../daemon-client/older-daemon.ts';
import type {Agent} from '../../daemon-client/records/agent.ts';
import type {AllowRule, Choice} from '../../daemon-client/records/choice.ts';
import type {FeedEvent} from '../../daemon-client/records/feed.ts';
import type {Delta, NodeInfo, Snapshot} from '../../daemon-client/records/fleet.ts';
import type {Incident} from '../../daemon-client/records/health.ts';
import type {Conflict, Landing} from '../../daemon-client/records/landing.ts';
import type {Project} from '../../daemon-client/records/project.ts';
import type {SuggestSummary} from '../../daemon-client/records/suggestion.ts';
import type {Usage} from '../../daemon-client/records/usage.ts';
import type {FleetUpdate} from '../../daemon-client/watch.ts';

const FEED_KEPT = 2000;

export interface Fleet {
  node: NodeInfo | undefined;
  projects: readonly Project[];
  agents: ReadonlyMap<string, Agent>;
  feed: readonly FeedEvent[];
  choices: readonly Choice[];
  rules: readonly AllowRule[];
  landings: readonly Landing[];
  conflicts: readonly Conflict[];
  incidents: readonly Incident[];
  /** An older daemon has none. */
  suggest: SuggestSummary | undefined;
  /** An older daemon has none. */
  board: Snapshot['board'] | undefined;
  usageToday: Usage | undefined;
  /** Null on a machine that is on its own. */
  cluster: Snapshot['cluster'];
  /** When the daemon was last heard, while it is away. */
  awaySince: number | undefined;
}

/** The daemon's state, as last heard. */
export const fleetStore = createStore<Fleet>(() => ({
  node: undefined,
  projects: [],
  agents: new Map(),
  feed: [],
  choices: [],
  rules: [],
  landings: [],
  conflicts: [],
  incidents: [],
  suggest: undefined,
  board: undefined,
  usageToday: undefined,
  cluster: null,
  awaySince: undefined,
}));

export function applyUpdate(update: FleetUpdate): void {
  const fleet = fleetStore.getState();
  if (update.kind === 'snapshot') fleetStore.setState(withDelta(fleetStore.getInitialState(), update.snapshot));
  else if (update.kind === 'delta') fleetStore.setState(withDelta(fleet, update.delta));
  else if (fleet.awaySince === undefined) fleetStore.setState({awaySince: Date.now()});
}

export function agentById(id: string | undefined): Agent | undefined {
  return id === undefined ? undefined : fleetStore.getState().agents.get(id);
}

/** A reply can overtake the delta that tells of the same change. */
export function whenKnown(id: string, then: () => void, isCurrent: (agent: Agent) => boolean = () => true): void {
  const check = () => {
    const agent = agentById(id);
    if (!agent || !isCurrent(agent)) return;
    unsubscribe();
    then();
  };
  const unsubscribe = fleetStore.subscribe(check);
  check();
}

function withDelta(fleet: Fleet, {node, projects, agents, feed, ...delta}: Delta): Fleet {
  return {
    node: node ?? fleet.node,
    projects: projects ?? fleet.projects,
    agents: agents
      ? new Map([...fleet.agents, ...agents.map((agent) => [agent.id, withLaterKeys(agent)] as const)])
      : fleet.agents,
    feed: feed ? [...fleet.feed, ...feed].slice(-FEED_KEPT) : fleet.feed,
    choices: delta.choices ?? fleet.choices,
    rules: delta.allow_rules ?? fleet.rules,
    landings: delta.landings ?? fleet.landings,
    conflicts: delta.conflicts ?? fleet.conflicts,
    incidents: delta.incidents ?? fleet.incidents,
    suggest: delta.suggest ?? fleet.suggest,
    board: delta.board ?? fleet.board,
    usageToday: delta.usage_today ?? fleet.usageToday,
    cluster: delta.cluster === undefined ? fleet.cluster : delta.cluster,
    awaySince: undefined,
  };
}

/** What stands in for something that is read only while the daemon is there. */
export function loadingText(): string {
  const isAway = fleetStore.getState().awaySince !== undefined;
  return isAway ? 'The daemon is away. Press : and choose "Start or restart the daemon".' : 'Loading…';
}

import {createStore} from 'zustand/vanilla';
import type {Agent} from '../../daemon-client/records/agent.ts';
import {valueOf} from '../input/text-field.ts';
import {compileFilter, filterStore} from '../stores/filter.ts';
import {fleetStore} from '../stores/fleet.ts';
import {uiStore} from '../stores/ui.ts';
import {groupOf, groups, needsYou} from './groups.ts';

const FILTER_FIELDS: Record<string, (agent: Agent) => string | null> = {
  state: ({state}) => state,
  activity: ({activity}) => activity,
  diagnosis: ({diagnosis}) => diagnosis,
  type: ({type}) => type,
  project: ({project}) => project,
  profile: ({profile}) => profile,
  role: ({role}) => role,
  bead: ({bead, beads}) => beads[0] ?? bead,
  node: ({node}) => node,
  landing: ({landing}) => landing?.status ?? null,
};

const AFTER_QUEUES = Number.MAX_SAFE_INTEGER;

const SORT_KEYS = {
  id: ({full_id: fullId}) => fullId,
  name: ({name}) => name.toLowerCase(),
  state: (agent) => groups.indexOf(groupOf(agent)),
  type: ({type}) => type,
  goal: ({goal}) => goal.slice(0, 100).toLowerCase(),
  node: ({node}) => node,
  age: ({created_at: createdAt}) => -Date.parse(createdAt),
  diff: ({changes}) => -((changes?.added ?? 0) + (changes?.removed ?? 0)),
  tokens: ({usage}) => -(usage?.tokens ?? 0),
  context: ({context}) => -(context?.tokens ?? 0),
  cost: ({usage}) => -(usage?.known_cost_usd ?? 0),
  landing: ({landing, conflicts}) => landing?.position ?? (conflicts.length > 0 ? AFTER_QUEUES : Infinity),
  heartbeat: ({heartbeat}) => -Number(heartbeat),
} satisfies Record<string, (agent: Agent) => string | number>;

export type SortColumn = keyof typeof SORT_KEYS;
export const sortColumns = Object.keys(SORT_KEYS) as SortColumn[];

/** The order of the zoomed table. The grouped list is always by state. */
export const sortStore = createStore<{column: SortColumn; reversed: boolean}>(() => ({
  column: 'state',
  reversed: false,
}));

/** The agents that are shown, in order. */
export const listingStore = createStore<{agents: readonly Agent[]}>(() => ({agents: []}));

/** Choosing the same column again reverses the order. */
export function sortBy(column: SortColumn): void {
  sortStore.setState((sort) => ({column, reversed: sort.column === column && !sort.reversed}));
}

export function followListing(): void {
  fleetStore.subscribe(({agents}, before) => agents !== before.agents && relist());
  filterStore.subscribe(({agents}, before) => agents !== before.agents && relist());
  uiStore.subscribe(({zoomed}, before) => zoomed !== before.zoomed && relist());
  sortStore.subscribe(relist);
}

function relist(): void {
  const filter = valueOf(filterStore.getState().agents);
  const matches = compileFilter(filter, FILTER_FIELDS, (agent: Agent) =>
    [agent.name, agent.full_id, agent.goal, agent.state, agent.type].join(' '),
  );
  const showsDiscarded = /(^|\s)state:(\S*,)?di/i.test(filter);
  const {column, reversed} = uiStore.getState().zoomed ? sortStore.getState() : sortStore.getInitialState();

  const ranked = [...fleetStore.getState().agents.values()]
    .filter((agent) => (showsDiscarded || agent.state !== 'discarded') && matches(agent))
    .map((agent) => ({
      agent,
      key: SORT_KEYS[column](agent),
      since: needsYou(agent) ? agent.state_since : agent.created_at,
    }))
    .sort((one, other) => compare(one.key, other.key) * (reversed ? -1 : 1) || compare(one.since, other.since));
  listingStore.setState({agents: ranked.map(({agent}) => agent)});
}

function compare(one: string | number, other: string | number): number {
  return Number(one > other) - Number(one < other);
}

import {createStore} from 'zustand/vanilla';
import type {Agent} from '../../daemon-client/records/agent.ts';
import {valueOf} from '../input/text-field.ts';
import {compileFilter, filterStore} from '../stores/filter.ts';
import {agentById, fleetStore} from '../stores/fleet.ts';
import {uiStore} from '../stores/ui.ts';
import {rolledUpCost} from './children.ts';
import {familiesOf, rankOf, unfolded, type Family, type Fold} from './families.ts';
import type {Group} from './groups.ts';

export const FILTER_FIELDS: Record<string, (agent: Agent) => string | null> = {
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
  parent: ({parent}) => agentById(parent ?? undefined)?.name ?? null,
  outcome: ({delegation}) => delegation?.outcome ?? null,
  verdict: ({delegation}) => delegation?.verdict ?? null,
};

const AFTER_QUEUES = Number.MAX_SAFE_INTEGER;

const SORT_KEYS = {
  id: ({full_id: fullId}) => fullId,
  name: ({name}) => name.toLowerCase(),
  state: (_, {group}) => rankOf(group),
  type: ({type}) => type,
  goal: ({goal}) => goal.slice(0, 100).toLowerCase(),
  node: ({node}) => node,
  age: ({created_at: createdAt}) => -Date.parse(createdAt),
  diff: ({changes}) => -((changes?.added ?? 0) + (changes?.removed ?? 0)),
  tokens: ({usage}) => -(usage?.tokens ?? 0),
  context: ({context}) => -(context?.tokens ?? 0),
  cost: (agent) => -(rolledUpCost(agent)?.known_cost_usd ?? 0),
  landing: ({landing, conflicts}) => landing?.position ?? (conflicts.length > 0 ? AFTER_QUEUES : Infinity),
  heartbeat: ({heartbeat}) => -Number(heartbeat),
} satisfies Record<string, (head: Agent, family: Family) => string | number>;

export type SortColumn = keyof typeof SORT_KEYS;
export const sortColumns = Object.keys(SORT_KEYS) as SortColumn[];

/** The order of the zoomed table. The grouped list is always by state. */
export const sortStore = createStore<{column: SortColumn; reversed: boolean}>(() => ({
  column: 'state',
  reversed: false,
}));

/** Where an agent stands in the list. */
export interface Position {
  group: Group;
  /** Set for a child under its parent. */
  branch?: 'middle' | 'last';
  /** For a parent, how many of its children are folded away. */
  folded?: number;
}

interface Listing {
  /** Those that are shown, in order. */
  agents: readonly Agent[];
  positions: ReadonlyMap<string, Position>;
}

export const listingStore = createStore<Listing>(() => ({agents: [], positions: new Map()}));

/** By the ID of the parent. */
const folds = new Map<string, Fold>();
let sparedId: string | undefined;

/** No fold takes a child from under the cursor. */
export function spareFromFolds(id: string | undefined): void {
  if (id === sparedId) return;
  sparedId = id;
  const agent = agentById(id);
  if (agent?.parent && !positionOf(agent)) relist();
}

export function setFold(parentId: string, fold: Fold): void {
  folds.set(parentId, fold);
  relist();
}

export function positionOf({id}: Agent): Position | undefined {
  return listingStore.getState().positions.get(id);
}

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

  const matching = [...fleetStore.getState().agents.values()].filter(
    (agent) => (showsDiscarded || agent.state !== 'discarded') && matches(agent),
  );
  const ranked = familiesOf(matching)
    .map((family) => ({family, key: SORT_KEYS[column](family.head, family)}))
    .sort(
      (one, other) =>
        compare(one.key, other.key) * (reversed ? -1 : 1) || compare(one.family.since, other.family.since),
    );

  const agents: Agent[] = [];
  const positions = new Map<string, Position>();
  for (const {head, children, group} of ranked.map(({family}) => family)) {
    // What a filter has found is shown, unless the operator has folded it.
    const shown = unfolded(children, folds.get(head.id) ?? (filter.trim() ? 'open' : undefined), sparedId);
    agents.push(head, ...shown);
    positions.set(head.id, children.length > 0 ? {group, folded: children.length - shown.length} : {group});
    for (const child of shown) positions.set(child.id, {group, branch: child === shown.at(-1) ? 'last' : 'middle'});
  }
  listingStore.setState({agents, positions});
}

function compare(one: string | number, other: string | number): number {
  return Number(one > other) - Number(one < other);
}

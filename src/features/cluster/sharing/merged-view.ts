import type {Snapshot} from '../../../../daemon-client/records/fleet.ts';
import type {Landing} from '../../../../daemon-client/records/landing.ts';
import {isInQueue} from '../../../../daemon-client/records/landing.ts';
import {LISTS, partsIn, type Parts} from '../mesh/mirror.ts';
import type {Peers} from '../mesh/peers.ts';

/** What this node's own clients watch. */
export interface Audience {
  publish: (change: Partial<Snapshot>) => void;
  /** Has each of them read a new snapshot, since a delta cannot take an agent away. */
  restart: () => void;
}

/** Lays the other nodes' fleets beside this one's. */
export class MergedView {
  readonly #peers: Peers;
  /** This node's share, from when a client first read it. */
  #own: Partial<Parts> = {};

  constructor(peers: Peers, {publish, restart}: Audience) {
    this.#peers = peers;
    peers.on('forgotten', restart);
    peers.on('turned', (peer) => publish({agents: peers.agentsOf(peer), ...this.#merged(peer.mirror.parts)}));
    peers.on('changed', (_, {agents, ...change}) => {
      const merged = {...(agents && {agents}), ...this.#merged(partsIn(change))};
      if (Object.keys(merged).length > 0) publish(merged);
    });
  }

  snapshot(own: Snapshot): Snapshot {
    const others = this.#peers.all().flatMap((peer) => this.#peers.agentsOf(peer));
    return {...own, ...this.widen(own), agents: [...own.agents, ...others]};
  }

  /** Takes a change of this node's. */
  widen(change: Partial<Snapshot>): Partial<Snapshot> {
    const parts = partsIn(change);
    this.#own = {...this.#own, ...parts};
    return this.#peers.all().length > 0 ? {...change, ...this.#merged(parts)} : change;
  }

  #merged(changed: Partial<Parts>): Partial<Parts> {
    const shares = [this.#own, ...this.#peers.all().map(({mirror}) => mirror.parts)];
    const lists = LISTS.filter((key) => changed[key]).map((key) => [
      key,
      shares.flatMap<unknown>((all) => all[key] ?? []),
    ]);
    const merged = Object.fromEntries(lists) as Partial<Parts>;
    const sum = (key: 'revision' | 'unclosed') => shares.reduce((total, {board}) => total + (board?.[key] ?? 0), 0);
    return {
      ...merged,
      ...(merged.choices && {choices: merged.choices.sort(oldestFirst)}),
      ...(merged.landings && {landings: inLandingOrder(merged.landings)}),
      ...(changed.board && {board: {revision: sum('revision'), unclosed: sum('unclosed')}}),
    };
  }
}

function oldestFirst(one: {created_at: string}, other: {created_at: string}): number {
  return one.created_at.localeCompare(other.created_at);
}

/** Those that are unfinished keep their order, and the results follow, newest first. */
export function inLandingOrder(landings: readonly Landing[]): Landing[] {
  const isOpen = ({status}: Landing) => isInQueue(status) || status === 'pr_open';
  const results = landings.filter((landing) => !isOpen(landing));
  return [...landings.filter(isOpen), ...results.sort((one, other) => other.updated_at.localeCompare(one.updated_at))];
}

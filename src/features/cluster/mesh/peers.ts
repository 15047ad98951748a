import {EventEmitter} from 'node:events';
import type {DaemonClient} from '../../../../daemon-client/client.ts';
import {messageOf, Refusal} from '../../../../daemon-client/errors.ts';
import type {Agent} from '../../../../daemon-client/records/agent.ts';
import type {Snapshot} from '../../../../daemon-client/records/fleet.ts';
import {age} from '../../../../daemon-client/text.ts';
import {watchFleet} from '../../../../daemon-client/watch.ts';
import type {Link} from '../../../platform/nats/link.ts';
import type {Foundation} from '../../feature.ts';
import type {Mesh} from './mesh.ts';
import {Mirror} from './mirror.ts';
import {peerClient} from './peer-client.ts';
import type {Presence} from './presence.ts';

/** Beats are counted, and not seconds, so that a pause of this process is not taken for the silence of another. */
const MOST_SILENT_BEATS = 3;
const RETRY_AFTER_SECS = 5;

export interface Peer {
  presence: Presence;
  mirror: Mirror;
  heardAt: string;
  /** Its mirror is up to date. */
  isLive: boolean;
  /** Set from when it is heard until it falls silent. */
  watch?: AbortController | undefined;
  silentBeats: number;
  /** The feed has said that it is out of reach. */
  isMissed?: boolean;
}

interface Events {
  heard: [Peer, before: Presence | undefined];
  /** It has come, gone, or sent its whole fleet anew. */
  turned: [Peer];
  changed: [Peer, change: Partial<Snapshot>];
  forgotten: [];
}

type Needs = Pick<Foundation, 'stateFolder' | 'store' | 'feed' | 'config'> & {mesh: Mesh};

/** The other nodes, each with a copy of its fleet that outlasts its silence and this daemon. */
export class Peers extends EventEmitter<Events> {
  /** Set while another node has this one's name. */
  namesakeBeats = 0;
  /** The short-lived nodes that this one has made. */
  ownMachines: () => NonNullable<Presence['machines']> = () => [];
  readonly #needs: Needs;
  readonly #byName = new Map<string, Peer>();
  readonly #unsaved = new Set<Peer>();

  constructor(needs: Needs) {
    super();
    this.#needs = needs;
    const {store, mesh} = needs;
    for (const row of store.all<{presence: string; fleet: string; heard_at: string}>('SELECT * FROM peers')) {
      const presence = JSON.parse(row.presence) as Presence;
      const mirror = new Mirror().apply(JSON.parse(row.fleet) as Partial<Snapshot>);
      this.#byName.set(presence.name, {presence, mirror, heardAt: row.heard_at, isLive: false, silentBeats: 0});
    }
    mesh.on('heard', (presence) => this.#hear(presence));
    mesh.on('beat', () => this.#beat());
    mesh.on('disconnected', () => this.all().forEach((peer) => this.#lose(peer, String(mesh.problem))));
  }

  all(): Peer[] {
    return [...this.#byName.values()];
  }

  find(name: string): Peer | undefined {
    return this.#byName.get(name);
  }

  get(name: string): Peer {
    const peer = this.find(name) ?? this.all().find(({presence}) => presence.name.toLowerCase() === name.toLowerCase());
    if (peer) return peer;
    const {config, mesh} = this.#needs;
    if (mesh.url && mesh.problem) throw unreachable(name, `the broker is out of reach: ${mesh.problem}`);
    const {node} = config.current;
    throw new Refusal('node_not_found', `There is no node named ${name}`, {
      guidance: `This node is ${node}. ${mesh.url ? '`caco node list` shows the others' : 'It is in no cluster'}.`,
    });
  }

  /** No delta takes an agent away, so the mirror of a node still has those that have gone on to its machines. */
  agentsOf({presence, mirror, isLive, heardAt}: Peer): Agent[] {
    const gone = presence.machines?.filter(({name, agent_id: id}) => this.find(name)?.mirror.agents.has(id)) ?? [];
    return [...mirror.agents.values()]
      .filter(({id}) => !gone.some(({agent_id: away}) => away === id))
      .map((agent) => (isLive ? agent : {...agent, unreachable_since: heardAt}));
  }

  /** What its maker says of a short-lived node. */
  asMachine(name: string) {
    const told = [this.ownMachines(), ...this.all().map(({presence}) => presence.machines ?? [])];
    return told.flat().find((machine) => machine.name === name);
  }

  /** Refuses at once if the node is known to be out of reach. Nothing has then been sent. */
  async open(name: string, service: string, details: object = {}): Promise<Link> {
    const {mesh} = this.#needs;
    const peer = this.get(name);
    if (!peer.watch) throw unreachable(name, mesh.problem ?? `it was last heard ${age(peer.heardAt, Date.now())} ago`);
    const {address} = peer.presence;
    try {
      return await mesh.open(address, service, details);
    } catch (error) {
      const why = /no responders/i.test(messageOf(error)) ? 'its daemon is not connected' : messageOf(error);
      if (peer.presence.address === address) this.#lose(peer, why);
      throw unreachable(name, why);
    }
  }

  /** Calls the node as its operator. */
  client(name: string): DaemonClient {
    return peerClient(this.#needs.stateFolder, () => this.open(name, 'api', {caller: {kind: 'operator'}, hops: 1}));
  }

  forget(peer: Peer): void {
    peer.watch?.abort();
    this.#unsaved.delete(peer);
    this.#byName.delete(peer.presence.name);
    this.#needs.store.run('DELETE FROM peers WHERE id = ?', peer.presence.name);
    this.emit('forgotten');
  }

  save(): void {
    for (const {presence, mirror, heardAt} of this.#unsaved) {
      const values = [presence.name, JSON.stringify(presence), JSON.stringify(mirror), heardAt];
      this.#needs.store.run('INSERT OR REPLACE INTO peers VALUES (?, ?, ?, ?)', ...values);
    }
    this.#unsaved.clear();
  }

  #hear(presence: Presence): void {
    const {config, feed, mesh} = this.#needs;
    const {name, identity, address, farewell} = presence;
    if (name === config.current.node) {
      if (this.namesakeBeats === 0 && !farewell) mesh.announce();
      this.namesakeBeats = farewell ? 0 : MOST_SILENT_BEATS;
      return;
    }
    if (this.asMachine(name)?.is_over) return;
    for (const machine of presence.machines ?? []) {
      const over = machine.is_over && this.find(machine.name);
      if (over) this.forget(over);
    }
    const holder = this.find(name);
    if (holder?.watch && holder.presence.identity !== identity) return;
    for (const peer of this.all()) {
      if ((peer.presence.name === name) !== (peer.presence.identity === identity)) this.forget(peer);
    }

    const known = this.find(name);
    if (farewell) return known && (farewell === 'left' ? this.forget(known) : this.#lose(known, 'it has gone down'));
    if (!known) feed.append('node.joined', `${config.current.node} has met the node ${name}`);
    const peer = known ?? {presence, mirror: new Mirror(), heardAt: '', isLive: false, silentBeats: 0};
    const before = known?.presence;
    if (before?.address !== address) this.#lose(peer, 'it has connected anew');
    const lasting = (of?: Presence) => JSON.stringify([of?.projects, of?.machines]);
    if (lasting(before) !== lasting(presence)) this.#unsaved.add(peer);
    this.#byName.set(name, Object.assign(peer, {presence, heardAt: new Date().toISOString(), silentBeats: 0}));
    if (!peer.watch) {
      // It must know this node before any link from here arrives.
      mesh.announce();
      void this.#watch(peer, (peer.watch = new AbortController()).signal);
    }
    this.emit('heard', peer, before);
  }

  async #watch(peer: Peer, signal: AbortSignal): Promise<void> {
    const {config, feed} = this.#needs;
    const {name} = peer.presence;
    for await (const update of watchFleet(this.client(name), signal)) {
      if (signal.aborted) return;
      this.#unsaved.add(peer);
      if (update.kind === 'delta') {
        peer.mirror.apply(update.delta);
        this.emit('changed', peer, update.delta);
      } else if (update.kind === 'snapshot') {
        if (peer.isMissed) feed.append('node.reachable', `${config.current.node} reaches ${name} again`);
        Object.assign(peer, {mirror: new Mirror().apply(update.snapshot), isLive: true, isMissed: false});
        this.emit('turned', peer);
      } else this.#goStale(peer, messageOf(update.cause));
    }
  }

  #beat(): void {
    this.namesakeBeats = Math.max(0, this.namesakeBeats - 1);
    for (const peer of this.all()) {
      if (peer.watch && ++peer.silentBeats > MOST_SILENT_BEATS) this.#lose(peer, 'it has fallen silent');
    }
    this.save();
  }

  #lose(peer: Peer, why: string): void {
    if (!peer.watch) return;
    peer.watch.abort();
    peer.watch = undefined;
    this.#needs.mesh.cut(peer.presence.address, why);
    this.#goStale(peer, why);
  }

  #goStale(peer: Peer, why: string): void {
    const {config, feed, mesh} = this.#needs;
    if (!peer.isLive) return;
    Object.assign(peer, {isLive: false, isMissed: true});
    this.#unsaved.add(peer);
    this.save();
    if (mesh.url) feed.append('node.unreachable', `${config.current.node} cannot reach ${peer.presence.name}: ${why}`);
    this.emit('turned', peer);
  }
}

export function unreachable(node: string, why: string): Refusal {
  return new Refusal('node_unreachable', `The node ${node} is out of reach: ${why}`, {
    guidance:
      'Its agents run on, and `caco` on that machine controls them. `caco cluster status` shows when it is back.',
    ...{node, http_status: 503, retry_after_secs: RETRY_AFTER_SECS},
  });
}

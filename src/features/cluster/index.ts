import {randomUUID} from 'node:crypto';
import type {Duplex} from 'node:stream';
import type {Cluster} from '../../../daemon-client/records/node.ts';
import type {Tunnel} from '../../../daemon-client/tunnel.ts';
import type {Feature} from '../feature.ts';
import {importHandlers} from './artifacts/importer.ts';
import type {Below, Shared} from './below.ts';
import {transientCompute} from './compute/index.ts';
import {clusterHandlers} from './handlers.ts';
import {Enrolment} from './mesh/enrolment.ts';
import {Mesh} from './mesh/mesh.ts';
import {Peers} from './mesh/peers.ts';
import {describeMachine, digestOf, type Presence} from './mesh/presence.ts';
import {Notes} from './notes.ts';
import {handOffTo, heritageErrand} from './placement/handoff.ts';
import {Placer} from './placement/placer.ts';
import {Roster} from './placement/roster.ts';
import {GitService} from './projects/git-service.ts';
import {Homes} from './projects/homes.ts';
import {LandingLine} from './projects/landing-line.ts';
import {SharedRadar} from './projects/shared-radar.ts';
import {followVisitorsBeads} from './projects/visitors-beads.ts';
import {Forwarder, type Visit} from './routing/forwarder.ts';
import {Owners} from './routing/owners.ts';
import type {Request} from './routing/request.ts';
import {Router} from './routing/router.ts';
import {FeedRelay} from './sharing/feed-relay.ts';
import {MergedView, type Audience} from './sharing/merged-view.ts';
import {servePanes} from './sharing/pane-service.ts';
import {shareSuggestions} from './sharing/suggestions.ts';
import {openTunnel} from './sharing/tunnels.ts';

/** Load and free memory never stand still, and each change of theirs would wake every cockpit. */
const BEATS_WHILE_QUIET = 5;

export interface ClusterFeature extends Feature {
  view: MergedView;
  route: (request: Request) => Promise<unknown>;
  openTunnel: (tunnel: Tunnel) => Promise<Duplex>;
  /** Has each call that another node makes handed over, as a connection that speaks HTTP. */
  takeCalls: (take: (connection: Duplex, visit: Visit) => void) => void;
}

/** Outside a cluster, it loads no NATS client and starts no timer. */
export function clusterFeature(below: Below, audience: Audience): ClusterFeature {
  const {config, store, log, radar, exchange, errands} = below;
  const notes = new Notes(store);
  const identity = () => notes.get('identity') ?? notes.set('identity', randomUUID());
  const mesh = new Mesh(log, describe);
  const shared: Shared = {...below, notes, mesh, peers: new Peers({...below, mesh})};
  const {peers} = shared;

  const enrolment = new Enrolment(shared);
  const homes = new Homes(shared);
  const roster = new Roster({...shared, describe});
  const relay = new FeedRelay({...shared, identity});
  const parts = {
    ...shared,
    enrolment,
    homes,
    roster,
    gitService: new GitService(shared),
    forwarder: new Forwarder(shared),
  };
  const compute = transientCompute(parts);
  const router = new Router({
    ...{...parts, owners: new Owners(parts), placer: new Placer(parts), admitter: compute.admitter},
    handOff: (node, request) => handOffTo(node, request, parts),
  });
  new LandingLine(parts);
  new SharedRadar(parts);
  followVisitorsBeads(shared);
  shareSuggestions(shared);
  servePanes(shared);
  errands.push(heritageErrand(parts));

  function describe(): Omit<Presence, 'address'> {
    return {
      ...describeMachine(config.current),
      ...{identity: identity(), draining: Boolean(mesh.url && notes.get('draining')), projects: homes.offers()},
      ...{feed_sent: relay.sent, work: digestOf(radar.traces()), suggestions: exchange.version},
      machines: peers.ownMachines(),
    };
  }

  function status(): Cluster | null {
    const {url, broker} = mesh;
    if (!url) return null;
    const namesake = peers.namesakeBeats > 0 ? `another node is named ${config.current.node} too` : undefined;
    return {
      ...{url, runs_broker: Boolean(enrolment.membership?.server), connected: Boolean(broker)},
      broker_version: broker?.version ?? null,
      problem: (broker ? (namesake ?? relay.problem) : (mesh.problem ?? 'connecting')) ?? null,
      nodes: roster.members(),
    };
  }

  let published = 'null';
  function publishStatus(): void {
    const cluster = status();
    if (JSON.stringify(cluster) === published) return;
    published = JSON.stringify(cluster);
    audience.publish({cluster});
  }
  let beatsUntilDue = 0;
  const hurry = () => (beatsUntilDue = 0);
  mesh.on('changed', publishStatus).on('beat', () => {
    beatsUntilDue -= 1;
    if (beatsUntilDue > 0) return;
    beatsUntilDue = BEATS_WHILE_QUIET;
    publishStatus();
  });
  peers.on('turned', publishStatus).on('forgotten', hurry).on('changed', hurry);
  below.agents.on('changed', hurry);
  below.feed.on('appended', hurry).on('received', hurry);
  peers.on('heard', ({presence}, before) => presence.draining !== before?.draining && publishStatus());
  mesh.once('changed', () => parts.gitService.installHelper());
  config.on('reloaded', () => {
    enrolment.follow();
    mesh.announce();
  });

  return {
    view: new MergedView(peers, audience),
    route: (request) => router.route(request),
    openTunnel: (tunnel) => enrolment.settled.then(() => openTunnel(parts, tunnel)),
    takeCalls(take) {
      mesh.serve<Visit>('api', take);
      enrolment.follow();
    },
    snapshot: () => ({cluster: status()}),
    handlers: {
      ...clusterHandlers({...parts, status, machines: compute.machines}),
      ...compute.handlers,
      ...importHandlers(shared),
    },
  };
}

import {createServer} from 'node:http';
import type {Duplex} from 'node:stream';
import type {Snapshot} from '../../daemon-client/records/fleet.ts';
import type {Visit} from '../features/cluster/routing/forwarder.ts';
import type {Handlers} from '../features/feature.ts';
import {Access} from './access.ts';
import {createApi} from './api.ts';
import {DiskReserve} from './disk-reserve.ts';
import {EventStream} from './event-stream.ts';
import {assembleFeatures} from './features.ts';
import {openFoundation} from './foundation.ts';
import {memoryTrimmer} from './memory.ts';
import {nodeFeature} from './node-feature.ts';
import {Outcomes} from './outcomes.ts';
import {DaemonSocket} from './socket.ts';
import {lockWitness} from './state-folder.ts';
import {serveTunnels} from './tunnels.ts';

const UPKEEP_MS = 2000;

/** Opens the store, listens, and lets each feature recover. The state folder's lock is already held. */
export async function startServing(stateFolder: string): Promise<void> {
  const reserve = new DiskReserve(stateFolder);
  reserve.spendIfFull();
  // Clients here watch every node, and other nodes watch this one alone.
  const [forClients, forNodes] = [new EventStream(), new EventStream()];
  let widen = (change: Partial<Snapshot>) => change;
  const foundation = openFoundation(stateFolder, (change) => {
    forClients.publish(widen(change));
    if (!change.feed) forNodes.publish(change);
  });
  const {config, store, log} = foundation;
  const {features, directory, cluster, census} = assembleFeatures(foundation, forClients);
  widen = (change) => cluster.view.widen(change);
  features.push(nodeFeature(foundation, {census, exit}));

  const access = new Access(stateFolder, directory);
  const visits = new WeakMap<Duplex, Visit>();
  const api = createApi({
    handlers: Object.assign({}, ...features.map(({handlers}) => handlers)) as Handlers,
    access,
    log,
    outcomes: new Outcomes(store),
    beforeEach(operation) {
      config.refresh();
      reserve.makeRoomFor(operation);
    },
    visitOf: (request) => visits.get(request.socket),
    dispatch: cluster.route,
    watch(response, isForNode) {
      if (isForNode) forNodes.subscribe(response, () => ({...snapshot(), feed: []}));
      else forClients.subscribe(response, () => cluster.view.snapshot(snapshot()));
    },
  });
  const socket = new DaemonSocket(stateFolder, api, serveTunnels(access, cluster.openTunnel));
  const forVisitors = createServer(api);
  const holdsLock = lockWitness(stateFolder);
  const trimMemory = memoryTrimmer();

  function snapshot(): Snapshot {
    return Object.assign({}, ...features.map((feature) => feature.snapshot())) as Snapshot;
  }

  /** Nothing is waited for: whatever is under way is a stored intent, which the next daemon finishes. */
  function exit(): never {
    store.close();
    socket.close();
    process.exit(0);
  }

  async function keepUp(): Promise<void> {
    // The folder was deleted. Any socket or store that is there now belongs to another daemon.
    if (!holdsLock()) process.kill(process.pid, 'SIGKILL');
    access.restoreTokenFile();
    trimMemory();
    await socket.reopenIfDeleted();
    reserve.refill();
  }

  cluster.takeCalls((connection, visit) => {
    visits.set(connection, visit);
    forVisitors.emit('connection', connection);
  });
  await socket.open();
  log.info('the daemon listens');
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, exit);
  process.on('unhandledRejection', (err) => log.error({err}, 'background work failed'));
  setInterval(() => void keepUp(), UPKEEP_MS);
  for (const feature of features) await feature.start?.();
}

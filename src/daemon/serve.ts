import type {Snapshot} from '../../daemon-client/records/fleet.ts';
import type {Handlers} from '../features/feature.ts';
import {Access} from './access.ts';
import {createApi} from './api.ts';
import {EventStream} from './event-stream.ts';
import {assembleFeatures} from './features.ts';
import {openFoundation} from './foundation.ts';
import {memoryTrimmer} from './memory.ts';
import {nodeFeature} from './node-feature.ts';
import {Outcomes} from './outcomes.ts';
import {DaemonSocket} from './socket.ts';
import {lockWitness} from './state-folder.ts';

const UPKEEP_MS = 2000;

/** Opens the store, listens, and lets each feature recover. The state folder's lock is already held. */
export async function startServing(stateFolder: string): Promise<void> {
  const events = new EventStream();
  const foundation = openFoundation(stateFolder, events.publish);
  const {config, store, log} = foundation;
  const {features, directory} = assembleFeatures(foundation);
  features.push(nodeFeature(foundation, {snapshot, exit}));

  const access = new Access(stateFolder, directory);
  const api = createApi({
    handlers: Object.assign({}, ...features.map(({handlers}) => handlers)) as Handlers,
    access,
    log,
    outcomes: new Outcomes(store),
    beforeEach: () => config.refresh(),
    watch: (response) => events.subscribe(response, snapshot()),
  });
  const socket = new DaemonSocket(stateFolder, api);
  const holdsLock = lockWitness(stateFolder);
  const trimMemory = memoryTrimmer();

  function snapshot(): Snapshot {
    return Object.assign({revision: events.revision}, ...features.map((feature) => feature.snapshot())) as Snapshot;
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
  }

  await socket.open();
  log.info('the daemon listens');
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, exit);
  process.on('unhandledRejection', (err) => log.error({err}, 'background work failed'));
  setInterval(() => void keepUp(), UPKEEP_MS);
  for (const feature of features) await feature.start?.();
}

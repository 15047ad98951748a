import {join} from 'node:path';
import {Refusal} from '../../daemon-client/errors.ts';
import type {Foundation} from '../features/feature.ts';
import {checkConfig, configPath, LiveConfig} from '../platform/config/config-file.ts';
import {Feed} from '../platform/store/feed.ts';
import {Store, UnusableStore} from '../platform/store/store.ts';
import {openLog} from './log.ts';

export function openFoundation(stateFolder: string, publish: Foundation['publish']): Foundation {
  const config = openConfig(configPath(stateFolder));
  const store = openStore(join(stateFolder, 'caco.db'));
  const feed = new Feed(store, () => config.current.node);
  for (const way of ['appended', 'received'] as const) feed.on(way, (event) => publish({feed: [event]}));
  return {stateFolder, config, store, feed, publish, log: openLog(stateFolder)};
}

function openStore(file: string): Store {
  try {
    return new Store(file);
  } catch (error) {
    if (!(error instanceof UnusableStore)) throw error;
    const remedy =
      error.kind === 'newer'
        ? 'Upgrade Caco.'
        : "Put back a backup, or move the file aside to start with an empty list; agents' checkouts stay.";
    throw new Refusal('daemon_start_failed', error.message, {guidance: `${remedy} Agents keep running meanwhile.`});
  }
}

/** At a start there is no last good config to keep, and defaults would lift the ceilings that the file sets. */
function openConfig(file: string): LiveConfig {
  const {value, errors, warnings} = checkConfig(file);
  if (value) return new LiveConfig(file, value, warnings);
  throw new Refusal('config_invalid', errors.join('\n'), {guidance: 'Correct the file and try again.', errors});
}

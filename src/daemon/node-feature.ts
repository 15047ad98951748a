import type {Output} from '../../daemon-client/catalog/index.ts';
import type {NodeInfo} from '../../daemon-client/records/fleet.ts';
import type {Feature, Foundation} from '../features/feature.ts';
import {build} from '../platform/installation.ts';

const FEED_IN_SNAPSHOT = 1000;

export type Census = Pick<Output<'status'>, 'projects' | 'agents' | 'choices' | 'incidents'>;

/** What the daemon says of itself. */
export function nodeFeature(foundation: Foundation, daemon: {census: () => Census; exit: () => void}): Feature {
  const {stateFolder, config, feed, publish} = foundation;
  const self = {pid: process.pid, version: build.version, build: build.id, started_at: new Date().toISOString()};
  function describe(): NodeInfo {
    const {node, cockpit, notify} = config.current;
    const {events, bell, title} = notify;
    return {name: node, daemon: self, config_error: config.error, cockpit, notify: {events, bell, title}};
  }

  config.on('reloaded', ({warnings}) => {
    if (config.error) feed.append('config.rejected', `The last good config stays in use. ${config.error}`);
    else feed.append('config.reloaded', ['config.yaml was reloaded', ...warnings].join('. '));
    publish({node: describe()});
  });
  feed.append('daemon.started', `Daemon ${build.version} started`);

  return {
    snapshot: () => ({node: describe(), feed: feed.read({limit: FEED_IN_SNAPSHOT})}),
    handlers: {
      status: () => ({
        ...{node: config.current.node, daemon: self, state_folder: stateFolder, config_error: config.error},
        ...daemon.census(),
      }),

      'daemon.exit'() {
        setImmediate(daemon.exit);
        return self;
      },
    },
  };
}

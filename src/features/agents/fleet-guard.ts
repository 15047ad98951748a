import {saveAgentTerms} from '../../platform/guard/agent-terms.ts';
import type {TmuxServers} from '../../platform/hosts/tmux/tmux-servers.ts';
import type {Foundation} from '../feature.ts';

/** Keeps agents' hooks told of the deny list's config, and returns a way to the pids that no command may kill. */
export function guardFleet({stateFolder, config, log}: Foundation, tmux: TmuxServers): () => number[] {
  const serverPids = new Map<string, number>();
  let fleetPids = [process.pid];
  function save(): void {
    try {
      saveAgentTerms(stateFolder, {...config.current.guard, fleetPids});
    } catch (err) {
      log.warn({err}, 'guard.json could not be written');
    }
  }

  tmux.on('connected', (server, pid) => {
    fleetPids = [process.pid, ...serverPids.set(server, pid).values()];
    save();
  });
  config.on('reloaded', save);
  save();
  return () => fleetPids;
}

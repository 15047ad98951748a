import {saveAgentTerms} from '../../platform/guard/agent-terms.ts';
import type {TmuxHost} from '../../platform/hosts/tmux/tmux-host.ts';
import type {Foundation} from '../feature.ts';

/** Keeps agents' hooks told of the deny list's config, and returns a way to the pids that no command may kill. */
export function guardFleet({stateFolder, config, log}: Foundation, tmux: TmuxHost): () => number[] {
  let fleetPids = [process.pid];
  function save(): void {
    try {
      saveAgentTerms(stateFolder, {...config.current.guard, fleetPids});
    } catch (err) {
      log.warn({err}, 'guard.json could not be written');
    }
  }

  tmux.on('connected', (serverPid) => {
    fleetPids = [process.pid, serverPid];
    save();
  });
  config.on('reloaded', save);
  save();
  return () => fleetPids;
}

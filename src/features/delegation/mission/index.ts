import {hasEnded} from '../../../../daemon-client/states.ts';
import type {Feature} from '../../feature.ts';
import type {Shared} from '../below.ts';
import {MissionFolders} from './folders.ts';
import {missionHandlers} from './handlers.ts';
import {Mode} from './mode.ts';
import {Progress} from './progress.ts';
import {Requests} from './requests.ts';

/** Orchestrator mode, and the files that carry a long job from turn to turn. */
export function missionPart(shared: Shared): Omit<Feature, 'snapshot'> {
  const {agents, checkouts, directory, errands, launcher, lineage, mailbox, missions, reports, watcher} = shared;
  const folders = new MissionFolders(shared);
  const progress = new Progress(shared);
  const requests = new Requests({...shared, folders});
  const mode = new Mode({...shared, folders, requests});

  function catchUp(id: string): void {
    folders.attempt(id, () => {
      requests.hearUnsent(id);
      folders.keep(id);
    });
  }

  directory.additions.push(({id}) => ({mission: missions.record(id)}));
  missions.on('changed', shared.announce).on('changed', mode.signal);
  // A guest that joins again has a new run, and no launch.
  agents.on('changed', (id) => missions.knows(id) && mode.signal(id));
  errands.push(mode.errand);
  launcher.extras.push(mode.forLaunch);
  lineage.successionSteps.push(mode.bequeath);
  mailbox.on('changed', (id) => requests.hearMessages(id));
  reports.on('prompt', progress.newTurn);
  watcher.on('turnEnded', progress.newTurn);
  checkouts.on('checkpointing', (checkout) => {
    for (const {id} of agents.where('id IN (SELECT id FROM missions) AND +checkout_id = ?', checkout)) catchUp(id);
  });

  return {
    handlers: missionHandlers({...shared, folders, mode, progress, requests}),
    start() {
      for (const {id} of missions.all()) {
        requests.hearMessages(id);
        if (hasEnded(agents.get(id).state)) continue;
        mode.signal(id);
        catchUp(id);
      }
      return Promise.resolve();
    },
  };
}

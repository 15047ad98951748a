import type {Worker} from '../../../../daemon-client/records/worker.ts';
import type {Feature} from '../../feature.ts';
import type {Shared} from '../below.ts';
import {controlHandlers} from './control-handlers.ts';
import {Controls} from './controls.ts';
import {Follower} from './follower.ts';
import {workerHandlers} from './handlers.ts';
import {workerVariables} from './inheritance.ts';
import {Inspector} from './inspector.ts';
import {Overseer} from './overseer.ts';
import {seedProfiles} from './profiles.ts';
import {delegationRecord, workerRecord} from './records.ts';
import {RuntimeFiles} from './runtime-files.ts';
import {Traces} from './trace.ts';
import {Waits} from './waits.ts';
import {Wakes} from './wakes.ts';
import {TO_WORKER} from './wording.ts';
import {Workers} from './workers.ts';

/** What Caco sends by itself, each of which would start a turn. */
const UNPROMPTED = "status = 'queued' AND (kind IN ('heartbeat', 'loop') OR (kind = 'nudge' AND sender = 'caco'))";

export interface Parts {
  workers: Workers;
  traces: Traces;
  follower: Follower;
  controls: Controls;
  waits: Waits;
  wakes: Wakes;
  files: RuntimeFiles;
  describe: (id: string) => Worker;
}

/** An orchestrator's workers, one at a time in its own checkout, and the waits and wakes between its turns. */
export function workersPart(shared: Shared): Omit<Feature, 'snapshot'> {
  const {stateFolder, store, log, agents, checkouts, directory, launcher, monitor, mailbox, missions} = shared;
  const workers = new Workers(store, missions);
  const traces = new Traces(store);
  const wakes = new Wakes(shared);
  const follower = new Follower({...shared, workers, traces});
  const waits = new Waits({...shared, workers, traces, wakes});
  const controls = new Controls({...shared, workers, traces, follower, waits, wakes});
  const files = new RuntimeFiles({...shared, workers, traces, follower});
  const describe = (id: string) => workerRecord(workers.get(id), agents.get(id), traces.last(id));
  const parts: Parts = {workers, traces, follower, controls, waits, wakes, files, describe};
  const overseer = new Overseer({...shared, ...parts, inspector: new Inspector({...shared, ...parts})});

  let hasSeeded = false;
  function noteMission(id: string): void {
    overseer.watch(id);
    keepQuietIfStopped(id);
    try {
      if (!hasSeeded) seedProfiles(stateFolder);
      hasSeeded = true;
    } catch (err) {
      log.warn({err}, "the workers' profiles could not be written");
    }
  }

  function keepQuietIfStopped(id: string): void {
    if (!missions.knows(id) || missions.find(id)?.status !== 'stopped') return;
    // Its receipt brings this back for the next.
    const [message] = mailbox.where(`agent_id = ? AND settled = 0 AND ${UNPROMPTED}`, id);
    if (message) mailbox.settle(message, {status: 'undelivered', reason: 'its run was stopped'});
  }

  agents.on('changed', (id) => (missions.knows(id) || workers.parentOf(id)) && overseer.watch(id));
  workers.on('changed', overseer.watch).on('changed', shared.announce);
  missions.on('changed', noteMission).on('userTurn', overseer.interruptWait);
  mailbox.on('changed', keepQuietIfStopped);
  monitor.on('surveyed', overseer.tick);
  for (const {id} of missions.all()) overseer.watch(id);

  directory.additions.push((agent) =>
    agent.child_policy === 'agi' ? {delegation: delegationRecord(workers.get(agent.id), agent)} : {},
  );
  launcher.extras.push(({id, checkout_id: checkout}) => {
    if (!workers.parentOf(id)) return {};
    files.write(id);
    return {notes: [TO_WORKER], variables: workerVariables(id, workers.get(id).name, checkouts.get(checkout).folder)};
  });

  return {handlers: {...workerHandlers({...shared, ...parts}), ...controlHandlers({...shared, ...parts})}};
}

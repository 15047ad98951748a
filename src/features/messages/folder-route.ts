import {existsSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {writeFile} from '../../platform/files/write-file.ts';
import {agentFiles, runFiles} from '../agents/agent-files.ts';
import {hasPane, type AgentRow, type RunRow} from '../agents/rows.ts';
import {envelope, type Delivery, type Route} from './route.ts';

/** A message's file is renamed at each step, and only one rename can succeed. */
export function messageFiles(stateFolder: string, {agent, run, message}: Delivery) {
  const stem = join(runFiles(agentFiles(stateFolder, agent), run).messages, message.id);
  return {offered: `${stem}.txt`, taken: `${stem}.taken`, withdrawn: `${stem}.withdrawn`};
}

/** Leaves a heartbeat for a live pi's extension to record. It is no message, since it never reaches the model. */
export function offerHeartbeat(stateFolder: string, agent: AgentRow, run: RunRow): void {
  if (hasPane(run)) writeFile(join(runFiles(agentFiles(stateFolder, agent), run).messages, 'heartbeat'), '');
}

/** For pi, whose extension takes each message from a folder by renaming it. Its editor is never touched. */
export function folderRoute(stateFolder: string): Route {
  const filesOf = (delivery: Delivery) => messageFiles(stateFolder, delivery);

  return {
    goesMidTurn: ({message, run}) => message.kind === 'steer' && run.reported_at !== null,
    obstacle: ({run}) => Promise.resolve(run.reported_at ? undefined : {wait: "Caco's extension has not started"}),
    prepare: () => Promise.resolve(),

    progress(delivery) {
      const {offered, taken} = filesOf(delivery);
      // In this order, a rename between the two looks cannot hide the file from both.
      if (existsSync(offered)) return Promise.resolve(delivery.run.phase === 'ended' ? 'untouched' : 'begun');
      return Promise.resolve(existsSync(taken) ? 'handed_over' : 'untouched');
    },

    begin: (delivery) => Promise.resolve(writeFile(filesOf(delivery).offered, envelope(delivery.message))),
    finish: () => Promise.resolve(false),
    receipt: () => undefined,

    clear(delivery) {
      for (const file of Object.values(filesOf(delivery))) rmSync(file, {force: true});
      return Promise.resolve();
    },
  };
}

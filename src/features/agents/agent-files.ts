import {join} from 'node:path';
import type {RunMark} from '../../platform/process/process-table.ts';
import type {AgentRow, RunRow} from './rows.ts';

export function agentFiles(stateFolder: string, {project, id}: Pick<AgentRow, 'project' | 'id'>) {
  const folder = join(stateFolder, 'agents', project, id);
  return {
    folder,
    checkout: join(folder, 'checkout'),
    /** A sandboxed agent's. */
    home: join(folder, 'home'),
    record: join(folder, 'agent.json'),
    environment: join(folder, 'environment.json'),
    wrapper: join(folder, 'init.sh'),
    bootstrapped: join(folder, 'bootstrapped'),
    bootstrapLog: join(folder, 'logs', 'bootstrap.log'),
    result: join(folder, 'result'),
    status: join(folder, 'result', 'status.json'),
    output: join(folder, 'result', 'stdout.log'),
    errors: join(folder, 'result', 'stderr.log'),
  };
}
export type AgentFiles = ReturnType<typeof agentFiles>;

export function runFiles(agent: AgentFiles, run: Pick<RunRow, 'number'>): RunFiles {
  return paneFiles(join(agent.folder, 'runs', String(run.number)));
}

export function forkFiles(agent: AgentFiles, fork: {number: number}): RunFiles {
  return paneFiles(join(agent.folder, 'forks', String(fork.number)));
}

/** The wrapper's sentinels tell a daemon, even one that started later, how far a run got. */
function paneFiles(folder: string) {
  return {
    folder,
    variables: join(folder, 'env.sh'),
    program: join(folder, 'program.sh'),
    /** Holds the wrapper's pid, and stays open in every process of the run. */
    alive: join(folder, 'alive'),
    /** Names the step that the wrapper has reached. */
    step: join(folder, 'step'),
    /** Holds the pid of the agent's program, written just before it is executed. */
    ready: join(folder, 'ready'),
    exit: join(folder, 'exit'),
    /** The wrapper itself got SIGTERM, as it does when the machine shuts down. */
    terminated: join(folder, 'terminated'),
    /** The daemon writes this one, so that the wrapper begins no further step. */
    ending: join(folder, 'ending'),
    /** Holds the latest report of each event that no daemon took. */
    unsent: join(folder, 'unsent'),
    /** Holds messages for a CLI that fetches its own. */
    messages: join(folder, 'messages'),
  };
}
export type RunFiles = ReturnType<typeof paneFiles>;

export function runMark(run: Pick<RunRow, 'id'>, files: RunFiles): RunMark {
  return {variable: `CACO_RUN_ID=${run.id}`, file: files.alive};
}

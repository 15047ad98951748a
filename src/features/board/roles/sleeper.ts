import type {ProcessEntry} from '../../../platform/process/process-table.ts';
import {ProcessTree} from '../../../platform/process/process-tree.ts';
import {agentFiles, runFiles, runMark} from '../../agents/agent-files.ts';
import type {AgentRow, RunRow} from '../../agents/rows.ts';

/** The deepest `sleep` below an agent's program. Its deepest child may be anything, such as the engine of Codex. */
export async function findSleep(stateFolder: string, agent: AgentRow, run: RunRow): Promise<number | undefined> {
  const members = await new ProcessTree(runMark(run, runFiles(agentFiles(stateFolder, agent), run))).members();
  const byPid = new Map(members.map((member) => [member.pid, member]));
  const depthOf = ({parent}: ProcessEntry): number => {
    const above = byPid.get(parent);
    if (parent === run.pid) return 1;
    return above ? depthOf(above) + 1 : -Infinity;
  };
  const sleeps = members.filter((member) => member.name === 'sleep' && depthOf(member) > 0);
  return sleeps.sort((one, other) => depthOf(other) - depthOf(one))[0]?.pid;
}

/** Returns whether it was still there. */
export function interrupt(pid: number): boolean {
  try {
    return process.kill(pid, 'SIGINT');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ESRCH') return false;
    throw error;
  }
}

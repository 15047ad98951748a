import type {Config} from '../../platform/config/schema.ts';
import {inspectHerdr} from '../../platform/hosts/herdr/program.ts';
import type {AgentRow} from './rows.ts';

export type HostChoice = Pick<AgentRow, 'host' | 'host_server'>;

/** Where a new agent's terminal will be, for all its runs. A Herdr that cannot serve is refused, never replaced. */
export async function chooseHost({agents: {runtime}, projects}: Config, project: string): Promise<HostChoice> {
  const host = projects.find(({name}) => name === project)?.agent_runtime.multiplexer ?? runtime.multiplexer;
  if (host === 'tmux') return {host, host_server: null};
  return {host, host_server: (await inspectHerdr(runtime.herdr.session, process.env)).socket};
}

import {isHeadless} from '../../../daemon-client/pi-types.ts';
import type {Config} from '../../platform/config/schema.ts';
import {inspectHerdr} from '../../platform/hosts/herdr/program.ts';
import {serverWithRoom} from '../../platform/hosts/tmux/tmux-servers.ts';
import type {AgentTable} from './agent-table.ts';
import type {AgentRow} from './rows.ts';

export type HostChoice = Pick<AgentRow, 'host' | 'host_server'>;

/** Where a new agent's terminal will be, for all its runs. A Herdr that cannot serve is refused, never replaced. */
export async function chooseHost(config: Config, project: string, type: AgentRow['type']): Promise<HostChoice> {
  if (isHeadless(type)) return {host: 'none', host_server: null};
  const {
    agents: {runtime},
    projects,
  } = config;
  const host = projects.find(({name}) => name === project)?.agent_runtime.multiplexer ?? runtime.multiplexer;
  if (host === 'tmux') return {host, host_server: null};
  return {host, host_server: (await inspectHerdr(runtime.herdr.session, process.env)).socket};
}

/** Call it as the agent is stored, so that agents which start together count each other. */
export function withRoom(choice: HostChoice, agents: AgentTable): HostChoice {
  if (choice.host !== 'tmux') return choice;
  const needsPane = "host = 'tmux' AND NOT away AND state NOT IN ('completed', 'failed', 'stopped', 'discarded')";
  return {host: 'tmux', host_server: serverWithRoom(agents.columnWhere('host_server', needsPane))};
}

import {createStore} from 'zustand/vanilla';
import type {Output} from '../../daemon-client/catalog/index.ts';
import {surroundings} from './surroundings.ts';

export type SpawnOptions = Output<'agent.options'>;

/** What a new agent could be. `project` is the one that the operator chose, instead of the current folder's. */
export const optionsStore = createStore<{options: SpawnOptions | undefined; project: string | undefined}>(() => ({
  options: undefined,
  project: undefined,
}));

export async function loadOptions(project = optionsStore.getState().project): Promise<void> {
  const {reader, cwd} = surroundings;
  optionsStore.setState({project});
  const options = await reader.call('agent.options', {project, cwd, environment: agentEnvironment()});
  if (optionsStore.getState().project === project) optionsStore.setState({options});
}

export function agentEnvironment(): Record<string, string> {
  return {...surroundings.environment} as Record<string, string>;
}

import {createStore} from 'zustand/vanilla';
import type {Output} from '../../daemon-client/catalog/index.ts';
import {explain} from './notice.ts';
import {surroundings} from './surroundings.ts';

export type SpawnOptions = Output<'agent.options'>;

interface Options {
  options: SpawnOptions | undefined;
  /** The one that the operator chose, instead of the current folder's. */
  project: string | undefined;
  /** The one that is chosen in the form, on which the type depends. */
  profile: string | undefined;
  /** Why there are no options, unless they are still on their way. */
  failure: string | undefined;
}

/** What a new agent could be. */
export const optionsStore = createStore<Options>(() => ({
  options: undefined,
  project: undefined,
  profile: undefined,
  failure: undefined,
}));

export async function loadOptions(project = optionsStore.getState().project): Promise<void> {
  const {reader, cwd} = surroundings;
  const {profile} = optionsStore.getState();
  optionsStore.setState({project, failure: undefined});
  try {
    const options = await reader.call('agent.options', {project, profile, cwd, environment: agentEnvironment()});
    const now = optionsStore.getState();
    if (now.project === project && now.profile === profile) optionsStore.setState({options, failure: undefined});
  } catch (error) {
    if (!optionsStore.getState().options) optionsStore.setState({failure: explain(error)});
    throw error;
  }
}

export function agentEnvironment(): Record<string, string> {
  return {...surroundings.environment} as Record<string, string>;
}

import {join, resolve} from 'node:path';
import type {Environment, Launch} from '../runtime.ts';
import {homeFolder} from '../transcripts.ts';

/** The folder of pi's config and conversations. */
export function piHome({checkout, environment}: Pick<Launch, 'checkout' | 'environment'>): string {
  const folder = environment.PI_CODING_AGENT_DIR || operatorsHome(environment);
  return resolve(
    checkout,
    folder.replace(/^~(?=\/|$)/, () => homeFolder(environment)),
  );
}

export function operatorsHome(environment: Environment): string {
  return join(homeFolder(environment), '.pi', 'agent');
}

/** The variables by which `pi-home-override` outranks any that would take pi or its conversations elsewhere. */
export function homeOverride({mixins, environment}: Launch): Environment {
  if (!mixins?.includes('pi-home-override')) return {};
  return {PI_CODING_AGENT_DIR: operatorsHome(environment), PI_CODING_AGENT_SESSION_DIR: ''};
}

import {join, resolve} from 'node:path';
import type {Launch} from '../runtime.ts';
import {homeFolder} from '../transcripts.ts';

/** The folder of pi's config and conversations. */
export function piHome({checkout, environment}: Pick<Launch, 'checkout' | 'environment'>): string {
  const folder = environment.PI_CODING_AGENT_DIR || join('~', '.pi', 'agent');
  return resolve(
    checkout,
    folder.replace(/^~(?=\/|$)/, () => homeFolder(environment)),
  );
}

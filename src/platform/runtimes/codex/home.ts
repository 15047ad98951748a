import {join, resolve} from 'node:path';
import type {Launch} from '../runtime.ts';
import {homeFolder} from '../transcripts.ts';

/** The folder of Codex's config and conversations. */
export function codexHome({checkout, environment}: Pick<Launch, 'checkout' | 'environment'>): string {
  return resolve(checkout, environment.CODEX_HOME || join(homeFolder(environment), '.codex'));
}

import {readdir, stat} from 'node:fs/promises';
import {userInfo} from 'node:os';
import {join} from 'node:path';
import type {Environment} from './runtime.ts';

/** The home folder as the agent's CLI will see it, which need not be the daemon's. */
export function homeFolder(environment: Environment): string {
  return environment.HOME || userInfo().homedir;
}

/** The reported transcript if it is still there, or else the first file under `folder` whose name ends in `ending`. */
export async function findTranscript(
  reported: string | undefined,
  folder: string,
  ending: string,
): Promise<string | undefined> {
  if (reported && (await hasContent(reported))) return reported;

  const names = (await readdir(folder, {recursive: true}).catch(unlessMissing)) ?? [];
  for (const name of names.filter((name) => name.endsWith(ending))) {
    if (await hasContent(join(folder, name))) return join(folder, name);
  }
  return undefined;
}

export async function hasContent(path: string): Promise<boolean> {
  const found = await stat(path).catch(unlessMissing);
  return found !== undefined && found.isFile() && found.size > 0;
}

/** Any other failure leaves it unknown whether the file exists, which must not read as "gone". */
export function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return undefined;
  throw error;
}

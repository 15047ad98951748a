import {statSync, type Stats} from 'node:fs';

const LEADS_NOWHERE = ['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG'];

/** What is at a path, if anything. Node's own `throwIfNoEntry` still throws where a file stands in for a folder. */
export function lookUp(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch (error) {
    if (LEADS_NOWHERE.includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

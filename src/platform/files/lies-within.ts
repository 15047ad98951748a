import {realpathSync} from 'node:fs';
import {join, relative, sep} from 'node:path';
import {lookUp} from './look-up.ts';

/** Whether a path exists below a folder, with no link on the way down from there. */
export function liesWithin(root: string, path: string): boolean {
  const below = relative(root, path);
  if (below.split(sep)[0] === '..' || !lookUp(path)) return false;
  return realpathSync(path) === join(realpathSync(root), below);
}

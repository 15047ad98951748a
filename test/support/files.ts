import {readdirSync, readFileSync, statSync} from 'node:fs';
import {join, relative} from 'node:path';

/** The bytes of every regular file below a folder, as `latin1` text, by relative path. */
export function filesBelow(folder) {
  const paths = readdirSync(folder, {recursive: true, withFileTypes: true})
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, 'latin1')]));
}

export function readText(...path) {
  return readFileSync(join(...path), 'utf8');
}

export function modeOf(...path) {
  return statSync(join(...path)).mode & 0o777;
}

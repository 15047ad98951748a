import {mkdirSync, renameSync, rmSync, writeFileSync} from 'node:fs';
import {dirname} from 'node:path';

/** Replaces a private file whole. A link that an agent left in its place is replaced, never followed. */
export function writeFile(path: string, contents: string | Buffer, {mode = 0o600, flush = false} = {}): void {
  const draft = `${path}.draft`;
  mkdirSync(dirname(path), {recursive: true, mode: 0o700});
  rmSync(draft, {force: true});
  writeFileSync(draft, contents, {mode, flush, flag: 'wx'});
  renameSync(draft, path);
}

export function writeJson(path: string, value: unknown): void {
  writeFile(path, `${JSON.stringify(value, null, 2)}\n`);
}

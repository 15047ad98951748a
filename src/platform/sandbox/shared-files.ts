import {linkSync, lstatSync, mkdirSync, renameSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {lookUp} from '../files/look-up.ts';

/**
 * What every agent needs of the state folder. The daemon replaces these, and a mount of a file would go on showing the old
 * one. So sandboxes are shown a folder that holds a second name for each.
 */
export const SHARED_FILES = ['daemon.sock', 'guard.json'] as const;

export function sharedFolder(stateFolder: string): string {
  return join(stateFolder, 'sandbox');
}

export function startSharing(stateFolder: string): void {
  mkdirSync(sharedFolder(stateFolder), {recursive: true, mode: 0o700});
  for (const name of SHARED_FILES) shareAgain(stateFolder, name);
}

/** Does nothing until an agent has had a sandbox. */
export function shareAgain(stateFolder: string, name: (typeof SHARED_FILES)[number]): void {
  const [original, shared] = [join(stateFolder, name), join(sharedFolder(stateFolder), name)];
  if (!lookUp(sharedFolder(stateFolder)) || !lookUp(original)) return;
  if (lookUp(shared)?.ino === lstatSync(original).ino) return;

  const draft = `${shared}.draft`;
  rmSync(draft, {force: true});
  linkSync(original, draft);
  renameSync(draft, shared);
}

import {chmodSync, mkdirSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {refuseIfBackup} from '../features/backup/manifest.ts';
import {lockForLife} from '../platform/store/lock.ts';

const STICKY = 0o1000;

const lockPath = (stateFolder: string) => join(stateFolder, 'daemon.lock');

/** Makes the folder, private, and takes its lock. False means that another daemon has it. */
export function claimStateFolder(stateFolder: string): boolean {
  // A checkout names the canonical repository on one line of git's `alternates` file.
  if (stateFolder.includes('\n')) throw new Error('CACOPHONY_DIR holds a line break, which git cannot work below');
  mkdirSync(stateFolder, {recursive: true, mode: 0o700});
  if (statSync(stateFolder).mode & STICKY) {
    throw new Error(`CACOPHONY_DIR is ${stateFolder}, which all users share; give Caco a folder of its own`);
  }
  refuseIfBackup(stateFolder);
  chmodSync(stateFolder, 0o700);
  return lockForLife(lockPath(stateFolder));
}

/** Returns a check that the lock is still the one that was taken. Once it is deleted, another daemon can start. */
export function lockWitness(stateFolder: string): () => boolean {
  const inode = () => statSync(lockPath(stateFolder), {throwIfNoEntry: false})?.ino;
  const taken = inode();
  return () => inode() === taken;
}

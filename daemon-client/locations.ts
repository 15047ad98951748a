import {lstatSync, mkdirSync, readlinkSync, realpathSync, symlinkSync} from 'node:fs';
import {homedir} from 'node:os';
import {join, resolve} from 'node:path';

/** Leaves room for a socket's name within the 104 bytes that macOS allows. */
const SHORT_AND_PLAIN = /^[\w./-]{1,80}$/;

export function stateFolder(environment: NodeJS.ProcessEnv = process.env): string {
  return resolve(environment.CACOPHONY_DIR || join(homedir(), '.caco'));
}

export function socketPath(folder: string): string {
  return join(shortRoute(folder), 'daemon.sock');
}

export function operatorTokenPath(folder: string): string {
  return join(folder, 'operator.token');
}

export function daemonLogPath(folder: string): string {
  return join(folder, 'logs', 'daemon.log');
}

/**
 * A path to an existing folder that is fit for a socket address and for PATH. Node silently cuts a long socket path,
 * which could reach another folder's daemon, so a long or odd folder is reached through a link.
 */
export function shortRoute(folder: string): string {
  if (SHORT_AND_PLAIN.test(folder)) return folder;

  const target = realpathSync(folder);
  const digest = process.getBuiltinModule('node:crypto').hash('sha256', target).slice(0, 20);
  const link = join(privateLinkFolder(), digest);
  try {
    symlinkSync(target, link);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST' || readlinkSync(link) !== target) throw error;
  }
  return link;
}

function privateLinkFolder(): string {
  const user = process.getuid?.();
  const folder = `/tmp/caco-${user}`;
  mkdirSync(folder, {recursive: true, mode: 0o700});
  const found = lstatSync(folder);
  if (!found.isDirectory() || found.uid !== user || (found.mode & 0o077) !== 0) {
    throw new Error(`${folder} must be a folder that only you can open. Remove it and try again.`);
  }
  return folder;
}

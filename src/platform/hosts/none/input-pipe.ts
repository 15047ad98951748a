import {execFile} from 'node:child_process';
import {closeSync, constants, fstatSync, openSync, rmSync} from 'node:fs';
import {Socket} from 'node:net';
import {finished} from 'node:stream/promises';
import {promisify} from 'node:util';
import {HostError} from '../terminal-host.ts';

const DEADLINE_MS = 5000;

/**
 * Makes a named pipe, and opens it as a program's standard input. It is open for writing too, so that the program never
 * reads its end, whichever daemons come and go.
 */
export async function makePipe(path: string): Promise<number> {
  rmSync(path, {force: true});
  await promisify(execFile)('mkfifo', ['-m', '600', path], {timeout: DEADLINE_MS});
  return openSync(path, constants.O_RDWR);
}

/** The kernel knows this, so no stored pid has to be believed, even after a reboot. */
export function hasReader(path: string): boolean {
  const descriptor = openToWrite(path);
  if (descriptor !== undefined) closeSync(descriptor);
  return descriptor !== undefined;
}

export async function sendLine(path: string, line: string): Promise<void> {
  const descriptor = openToWrite(path);
  if (descriptor === undefined) throw new HostError('its program has gone');
  const pipe = new Socket({fd: descriptor, readable: false, signal: AbortSignal.timeout(DEADLINE_MS)});
  try {
    // The first line feed ends whatever a daemon that was killed had half written.
    await finished(pipe.end(`\n${line}\n`), {readable: false});
  } catch (cause) {
    throw new HostError('its program does not read its input', {cause});
  } finally {
    pipe.destroy();
  }
}

function openToWrite(path: string): number | undefined {
  try {
    const descriptor = openSync(path, constants.O_WRONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
    if (fstatSync(descriptor).isFIFO()) return descriptor;
    closeSync(descriptor);
  } catch (error) {
    if (!['ENXIO', 'ENOENT', 'ELOOP', 'EISDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
  return undefined;
}

import {readSync, writeSync} from 'node:fs';
import {pipeline} from 'node:stream/promises';
import {openTunnel} from '../../../daemon-client/tunnel.ts';

/** `git-remote-caco`, as gitremote-helpers(7) describes one. Its address is `PROJECT` or `PROJECT/NODE`. */
export async function carryGit(stateFolder: string, [, address = '']: readonly string[]): Promise<void> {
  if (readLine() !== 'capabilities') return;
  writeSync(1, 'connect\n\n');
  if (readLine() !== 'connect git-upload-pack') throw new Error('Only a landing writes to a project on another node');

  const [project = '', node] = address.split('/');
  const tunnel = await openTunnel(stateFolder, {to: 'git', project, node});
  writeSync(1, '\n');
  process.stdin.pipe(tunnel);
  await pipeline(tunnel, process.stdout, {end: false}).catch(() => undefined);
  process.stdout.write('', () => process.exit(0));
}

/** A byte at a time, since what follows the line is not this program's to read. */
function readLine(): string {
  const byte = Buffer.alloc(1);
  let line = '';
  while (readSync(0, byte) === 1 && byte.toString() !== '\n') line += byte.toString();
  return line;
}

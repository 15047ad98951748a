import {execFileSync} from 'node:child_process';
import {openTunnel, type PaneInput} from '../../../daemon-client/tunnel.ts';

/** Makes this terminal show a pane of another node. */
export async function carryPane(stateFolder: string, [node = '', agent = '', fork]: readonly string[]): Promise<void> {
  const {stdin, stdout} = process;
  // Node's own raw mode still adds a carriage return to each line feed.
  execFileSync('stty', ['raw', '-echo'], {stdio: 'inherit'});
  const size = () => ({columns: stdout.columns, rows: stdout.rows});
  const resized = {isEarly: false};
  stdout.once('resize', () => (resized.isEarly = true));
  const tunnel = await openTunnel(stateFolder, {to: 'pane', node, agent, fork: Number(fork) || undefined, ...size()});

  const send = (input: PaneInput) => tunnel.write(`${JSON.stringify(input)}\n`);
  if (resized.isEarly) send(size());
  stdout.on('resize', () => send(size()));
  stdin.on('data', (keys) => send({keys: keys.toString('base64')}) || stdin.pause());
  tunnel.on('drain', () => stdin.resume());
  tunnel.on('error', () => process.exit(1)).on('close', () => process.exit(0));
  tunnel.pipe(stdout);
}

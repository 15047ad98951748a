import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {connect, createServer} from 'node:net';
import {join, resolve} from 'node:path';
import which from 'which';
import {until} from './until.ts';

/** Starts a node's daemon in a network namespace of its own. A cut drops its packets without a word, as a network does. */
export async function startOnIsland(fleet, broker) {
  const [unshare, ip] = ['unshare', 'ip'].map((name) =>
    which.sync(name, {path: `${process.env.PATH}:/usr/sbin:/sbin`}),
  );
  const path = join(fleet.folder, 'bridge.sock');
  const bridge = createServer((near) => {
    const far = connect({port: broker.port, host: '127.0.0.1', noDelay: true});
    near.on('error', () => far.destroy()).pipe(far);
    far.on('error', () => near.destroy()).pipe(near);
  }).listen(path);

  const command = [process.execPath, resolve('test/support/island.js'), ip, path, String(broker.port), fleet.launcher];
  const island = spawn(unshare, [process.getuid() === 0 ? '-n' : '-rn', ...command], {
    env: fleet.environment,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const set = (state) => {
    island.stdin.write(`${state}\n`);
    return once(island.stdout, 'data');
  };
  fleet.lastCleanUps.unshift(async () => {
    island.stdin.end();
    if (island.exitCode === null) await once(island, 'exit');
    bridge.close();
  });
  await until('the daemon on the island', () => fleet.client.call('status', {}).catch(() => undefined));
  return {cut: () => set('down'), heal: () => set('up')};
}

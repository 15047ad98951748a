// Runs in a network namespace that has only loopback. It brings the broker's port in through a Unix socket, starts a
// daemon, and sets loopback to each line of its input: `down` or `up`.
import {execFileSync, spawn} from 'node:child_process';
import {connect, createServer} from 'node:net';
import {createInterface} from 'node:readline';

const [ip, bridge, port, launcher] = process.argv.slice(2);
const setLoopback = (state) => execFileSync(ip, ['link', 'set', 'lo', state]);

setLoopback('up');
createServer({noDelay: true}, (near) => {
  const far = connect(bridge);
  for (const [one, other] of [
    [near, far],
    [far, near],
  ]) {
    one.on('error', () => other.destroy()).pipe(other);
  }
}).listen(Number(port), '127.0.0.1');
const daemon = spawn(process.execPath, [launcher, 'daemon', 'start', '--foreground'], {stdio: 'ignore'});

for await (const state of createInterface({input: process.stdin})) {
  setLoopback(state);
  console.log(state);
}
daemon.kill();
process.exit(0);

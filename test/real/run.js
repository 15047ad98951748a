// Runs the tests that drive the real agent CLIs. Arguments are passed on to jest.
import {spawnSync} from 'node:child_process';
import {homedir} from 'node:os';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';
import which from 'which';
import {installTools} from './install-tools.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'caco-test');

/** The command that starts another with only loopback: the CLIs call their vendors even when given another model. */
function loopbackOnly() {
  const path = `${process.env.PATH}:/usr/sbin:/sbin`;
  const [unshare, ip] = ['unshare', 'ip'].map((name) => which.sync(name, {path, nothrow: true}));
  if (process.platform !== 'linux' || !unshare || !ip) {
    throw new Error(
      'These tests run only without a network, which takes Linux, unshare (util-linux) and ip (iproute2).',
    );
  }

  const flags = process.getuid() === 0 ? '-n' : '-rn';
  const args = [flags, '/bin/sh', '-c', '"$0" link set lo up && exec "$@"', ip];
  const trial = spawnSync(unshare, [...args, 'true'], {encoding: 'utf8'});
  if (trial.status !== 0) {
    throw new Error(
      `These tests run only without a network, and \`unshare ${flags}\` failed: ${trial.error ?? trial.stderr.trim()}\n` +
        'Allow user namespaces, or run them where you may create a network namespace.',
    );
  }
  return [unshare, ...args];
}

function main() {
  const [unshare, ...isolation] = loopbackOnly();
  const bin = installTools(cache);
  const jest = [
    process.execPath,
    '--experimental-vm-modules',
    '--disable-warning=ExperimentalWarning',
    'node_modules/jest/bin/jest.js',
    '--config=test/real/jest.config.js',
    '--runInBand',
    ...process.argv.slice(2),
  ];
  // Nothing is inherited, so no test can reach the developer's own CLIs, logins or keys.
  const env = {PATH: `${bin}:/usr/bin:/bin`, HOME: cache, LANG: 'C.UTF-8', CACO_TEST_CACHE: cache};
  const {status, error} = spawnSync(unshare, [...isolation, ...jest], {cwd: root, env, stdio: 'inherit'});
  if (error) throw error;
  return status ?? 1;
}

try {
  process.exitCode = main();
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}

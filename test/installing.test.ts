import {execFileSync} from 'node:child_process';
import {cpSync, existsSync, mkdtempSync, readdirSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {execa} from 'execa';
import {fleetMaker} from './support/fleet.ts';
import {KEY, openCockpit, openScreen} from './support/screen.ts';

const newFleet = fleetMaker();
const INSTALL_MS = 600_000;

let folder;
beforeAll(() => (folder = mkdtempSync(join(tmpdir(), 'caco-install-'))));
afterAll(() => rmSync(folder, {recursive: true, force: true}));

/** The working tree as a repository of its own, so that changes which are not committed are tested too. */
function snapshotRepository(name) {
  const copy = join(folder, name);
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    encoding: 'utf8',
  });
  for (const file of listed.split('\0').filter(existsSync)) cpSync(file, join(copy, file));
  const env = {PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null'};
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  for (const args of [['init'], ['add', '--all'], [...identity, 'commit', '--message', 'A copy']]) {
    execFileSync('git', args, {cwd: copy, env, stdio: 'pipe'});
  }
  return copy;
}

/** `npm test` passes its own settings down, such as the folder of this package. */
function npm(args, cwd) {
  const isOwn = (name) => /^npm_(config_(local_prefix|prefix|global_prefix)$|package_|lifecycle_)/.test(name);
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOwn(name)));
  // Any attempt to compile fails.
  const env = {...inherited, CC: 'false', CXX: 'false', MAKE: 'false'};
  return execa('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], {
    cwd,
    env,
    extendEnv: false,
    all: true,
  });
}

const sources = {
  'an npm pack tarball': async () => {
    const {stdout} = await npm(['pack', '--json', '--pack-destination', folder], snapshotRepository('packed'));
    return join(folder, JSON.parse(stdout)[0].filename);
  },
  'a git URL': async () => `git+file://${snapshotRepository('cloned')}`,
};

test.each(Object.keys(sources))(
  'installed from %s, it runs the main job with no engine warning and no compiler',
  async (source) => {
    const prefix = mkdtempSync(join(folder, 'prefix-'));
    const {all} = await npm(['install', '--global', '--prefix', prefix, await sources[source]()], folder);
    expect(all).not.toMatch(/EBADENGINE|gyp ERR/);
    expect(readdirSync(prefix, {recursive: true}).filter((file) => /\.o$/.test(file))).toEqual([]);

    const fleet = newFleet({launcher: join(prefix, 'bin', 'caco')});
    fleet.installScript('claude', 'echo "a stand-in listens"; read -r line; echo "$line" >reply.txt; exec cat');
    const screen = await openCockpit(fleet);
    screen.press('n', 'Polish the lens', KEY.enter);
    await screen.shows('a stand-in listens');
    screen.press(KEY.enter, 'it shines', KEY.enter, KEY.leave, 'd');
    await screen.shows('reply.txt', '+ it shines', 'U pause');
    screen.press('U');
    await screen.shows('PAUSED');
  },
  INSTALL_MS,
);

test('a missing tmux is named, and the offered command installs it', async () => {
  const fleet = newFleet();
  const tmux = join(fleet.bin, 'tmux');
  execFileSync('mv', [tmux, join(fleet.folder, 'tmux')]);
  fleet.installScript('brew', `[ "$*" = 'install tmux' ] && mv '${fleet.folder}/tmux' '${tmux}'`);

  const screen = openScreen(fleet, ['caco']);
  await screen.shows('tmux is not installed', 'Run `brew install tmux` now? [y/N]');
  screen.press('y', KEY.enter);
  await screen.shows('No agents yet');
});

import {cpSync, symlinkSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {whyOutdated} from '../../daemon-client/daemon-process.ts';
import {withLaterKeys} from '../../daemon-client/older-daemon.ts';
import {agentPrinters} from '../../src/cli/print/agents.ts';
import {fleetMaker} from '../support/fleet.ts';
import {KEY, openCaco} from '../support/screen.ts';

const newFleet = fleetMaker();

/** Makes the fleet's `caco` a copy of this one that says it is a later release. */
function upgrade(fleet, version) {
  const folder = join(fleet.folder, 'upgrade');
  for (const name of ['bin', 'dist']) cpSync(resolve(name), join(folder, name), {recursive: true});
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'));
  fleet.write(join(folder, 'dist/build.json'), JSON.stringify({version, id: 'upgrade'}));
  fleet.launcher = join(folder, 'bin/caco.cjs');
}

test('a CLI newer than the daemon says so, and in a terminal offers the restart, which agents outlive', async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('keeper');
  upgrade(fleet, '99.0.0');

  const {stdout, stderr} = await fleet.run(['agent', 'list', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ok: true});
  expect(stderr).toMatch(/^Caco is 99\.0\.0, but its daemon is still .*`caco daemon restart`/);

  const screen = openCaco(fleet, ['status']);
  await screen.shows('Restart it? Agents keep running. [y/N]');
  screen.press('y', KEY.enter);
  expect(await screen.exits()).toMatchObject({exitCode: 0});
  expect(await fleet.run(['status'])).toMatchObject({stdout: expect.stringContaining('99.0.0'), stderr: ''});
  expect(await fleet.agent('keeper')).toMatchObject({state: 'running', pid: agent.pid});
});

test('versions compare as numbers, and an older CLI leaves a newer daemon alone', () => {
  expect(whyOutdated({version: '0.9.0', id: 'a'}, {version: '0.10.0', id: 'b'})).toContain('still 0.9.0');
  expect(whyOutdated({version: '0.9.0', id: 'a'}, {version: '0.9.0', id: 'b'})).toContain('another build');
  expect(whyOutdated({version: '0.10.0', id: 'a'}, {version: '0.9.0', id: 'b'})).toBeUndefined();
});

test('an agent from a daemon that knows nothing of landing is still shown', async () => {
  const {mode, landing, conflicts, comments, pruned, ...older} = await newFleet().spawn('keeper');
  expect(withLaterKeys(older)).toEqual({...older, mode, landing, conflicts, comments, pruned});
  expect(agentPrinters['agent.status'](older)).toMatch(/^name +keeper/);
});

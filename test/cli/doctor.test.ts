import {existsSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {fleetMaker} from '../support/fleet.ts';

const newFleet = fleetMaker();

const byName = (checks) => Object.fromEntries(checks.map((check) => [check.name, check]));

test('doctor passes with no agent CLI, says how to install one, and changes nothing', async () => {
  const fleet = newFleet();
  fleet.installScript('pi', 'true');

  expect(byName(await fleet.json(['doctor']))).toMatchObject({
    tmux: {status: 'ok'},
    pi: {status: 'ok', detail: join(fleet.bin, 'pi')},
    claude: {status: 'warning', fix: 'npm install -g @anthropic-ai/claude-code'},
    daemon: {status: 'ok', detail: expect.stringContaining('not running')},
  });
  expect(existsSync(fleet.stateFolder)).toBe(false);
});

test('doctor names each problem with its fix, and exits with 1', async () => {
  const fleet = newFleet();
  rmSync(join(fleet.bin, 'git'));
  fleet.installScript('tmux', 'echo tmux 2.9');
  fleet.installScript('brew', 'exit 1');
  fleet.configure('node: [atlas]');

  const {code, exitCode, checks} = await fleet.refusal(['doctor']);
  expect({code, exitCode}).toEqual({code: 'doctor_found_problems', exitCode: 1});
  expect(checks.filter(({status}) => status === 'problem')).toMatchObject([
    {name: 'git', detail: 'git is not installed', fix: 'brew install git'},
    {name: 'tmux', detail: 'tmux 2.9 is older than 3.2'},
    {name: 'config', detail: expect.stringContaining('config.yaml:1: node: ')},
  ]);
});

test('doctor names a state folder that cannot be one', async () => {
  const fleet = newFleet();
  fleet.write(fleet.stateFolder, 'a file');

  const {checks} = await fleet.refusal(['doctor']);
  expect(byName(checks)['state folder']).toMatchObject({
    status: 'problem',
    fix: expect.stringContaining('CACOPHONY_DIR'),
  });
  expect(await fleet.refusal(['status'])).toMatchObject({
    code: 'daemon_start_failed',
    message: expect.stringContaining(fleet.stateFolder),
  });
});

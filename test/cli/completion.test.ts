import {existsSync} from 'node:fs';
import which from 'which';
import {fleetMaker} from '../support/fleet.ts';
import {KEY, openScreen} from '../support/screen.ts';

const newFleet = fleetMaker();

const SHELLS = {
  bash: {flags: ['--norc'], setUp: 'source <(caco completion bash)'},
  zsh: {flags: ['-f'], setUp: 'source <(caco completion zsh)'},
  fish: {flags: ['--no-config'], setUp: 'set fish_autosuggestion_enabled 0; caco completion fish | source'},
};

for (const [shell, {flags, setUp}] of Object.entries(SHELLS)) {
  const path = which.sync(shell, {nothrow: true});

  // CI has all three. A developer need not.
  (path || process.env.CI ? test : test.skip)(`Tab completes commands, flags and names in ${shell}`, async () => {
    const fleet = newFleet();
    fleet.configure('concurrency: {max_agents: 0}');
    await fleet.spawn('night keeper');
    const screen = openScreen(fleet, [path, ...flags]);
    screen.press(`${setUp}; printf 'set %s\\n' up`, KEY.enter);
    await screen.shows('set up');

    screen.press('caco age', KEY.tab);
    await screen.shows('caco agent');
    screen.press('sto', KEY.tab);
    await screen.shows('caco agent stop');
    screen.press('--proj', KEY.tab);
    await screen.shows('stop --project');
    screen.press('li', KEY.tab);
    await screen.shows('--project lighthouse');
    screen.press(String.raw`night\ k`, KEY.tab);
    await screen.shows(String.raw`night\ keeper`);
    screen.press(KEY.enter);
    await screen.shows('night keeper is stopped');
  });
}

test('completion offers the choices of a flag, and starts no daemon to find names', async () => {
  const fleet = newFleet();
  expect(await fleet.run(['__complete', 'agent', 'new', '--type', 'co'])).toMatchObject({stdout: 'codex\ncommand'});
  expect(await fleet.run(['__complete', 'agent', 'stop', ''])).toMatchObject({stdout: '', stderr: '', exitCode: 0});
  expect(await fleet.run(['__complete', 'agent', 'status', 's'])).toMatchObject({stdout: 'set'});
  expect(existsSync(fleet.stateFolder)).toBe(false);
});

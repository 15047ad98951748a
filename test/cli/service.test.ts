import {existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {fleetMaker} from '../support/fleet.ts';

const newFleet = fleetMaker();

const ODD_NAME = 'st "a\\te" 100% $HOME <&>';

test('the systemd unit runs the daemon for this state folder, spares agents, and holds no key', async () => {
  const fleet = newFleet({stateName: ODD_NAME, environment: {ANTHROPIC_API_KEY: 'sk-dummy'}});
  const install = ['daemon', 'install', '--manager', 'systemd'];
  const planned = await fleet.json([...install, '--dry-run']);
  expect(existsSync(join(fleet.home, '.config'))).toBe(false);

  const {path, commands} = await fleet.json(install);
  const unit = readFileSync(path, 'utf8');
  expect(path).toMatch(/home\/\.config\/systemd\/user\/caco-[\da-f]{8}\.service$/);
  expect(unit).toBe(planned.text);
  expect(unit).toContain(`ExecStart="${process.execPath}" "${fleet.launcher}" "daemon" "start" "--foreground"\n`);
  expect(unit).toContain(String.raw`/st \x22a\x5cte\x22 100%% $HOME <&>"`);
  expect(unit).toContain('\nKillMode=process\n');
  expect(unit).not.toContain('sk-dummy');
  expect(commands.at(-1)).toMatch(/^systemctl --user enable --now caco-/);
  expect(existsSync(fleet.stateFolder)).toBe(false);

  expect(await fleet.json(['daemon', 'uninstall', '--manager', 'systemd'])).toMatchObject({changed: true});
  expect(existsSync(path)).toBe(false);
});

test("the launchd agent is escaped as XML, and a file that is not Caco's is left alone", async () => {
  const fleet = newFleet({stateName: ODD_NAME});
  const {path, text} = await fleet.json(['daemon', 'install', '--manager', 'launchd']);
  expect(path).toMatch(/home\/Library\/LaunchAgents\/caco\.daemon-[\da-f]{8}\.plist$/);
  expect(text).toContain('100% $HOME &#60;&#38;&#62;</string>');
  expect(text).toContain('<key>AbandonProcessGroup</key><true/>');

  fleet.write(path, 'my own');
  for (const verb of ['install', 'uninstall']) {
    expect(await fleet.refusal(['daemon', verb, '--manager', 'launchd'])).toMatchObject({code: 'service_file_foreign'});
  }
  expect(readFileSync(path, 'utf8')).toBe('my own');
});

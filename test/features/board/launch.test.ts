import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {execa} from 'execa';
import jsonc from 'jsonc-parser';
import {fleetMaker} from '../../support/fleet.ts';

const newFleet = fleetMaker();
const read = (file) => readFileSync(file, 'utf8');
const withRoles = (roles) => `projects: [{name: lighthouse, roles: {${roles}}}]`;
const PLANNER = 'planner: {lifecycle: interactive, type: command, command: echo "$GREETING"; exec cat}';

test("launch starts each role once, in the caller's environment, and fails if one cannot start", async () => {
  const fleet = newFleet();
  expect(await fleet.refusal(['launch'])).toMatchObject({guidance: expect.stringContaining('caco team init')});
  fleet.configure(withRoles(`${PLANNER}, maintainer: {lifecycle: self-loop, type: codex}`));

  const {stderr, exitCode} = await fleet.run(['launch'], {env: {GREETING: 'ahoy'}});

  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/✓ planner +interactive.*\n✗ maintainer +self-loop: .*codex/);
  await fleet.untilOutput('planner', 'ahoy');
  const {pid} = await fleet.agent('planner');
  expect((await fleet.json(['launch', 'planner'])).roles).toMatchObject([{name: 'planner', workers: [{pid}]}]);
  expect((await fleet.run(['agent', 'status', 'planner'])).stdout).toMatch(
    new RegExp(`workers +planner.*\n +pid ${pid}`),
  );
});

test('VS Code tasks join those that are there, once, and a broken file is left alone', async () => {
  const fleet = newFleet();
  fleet.configure(withRoles(PLANNER));
  const vscode = ['launch', '--target', 'vscode'];
  const file = join(fleet.repository, '.vscode/tasks.json');

  const {added} = await fleet.json(vscode);
  const fresh = JSON.parse(read(file));
  expect(fresh.version).toBe('2.0.0');
  expect(fresh.tasks.map(({label}) => label)).toEqual(added);
  expect(added).toContain('Caco: status of planner');
  const {command, args} = fresh.tasks.find(({label}) => label === 'Caco: roles');
  const options = {cwd: fleet.repository, env: fleet.environment, extendEnv: false};
  expect((await execa(command, args, options)).stdout).toContain('planner');
  for (const task of fresh.tasks) expect((await fleet.run([...task.args, '--help'])).exitCode).toBe(0);

  const own = ['\ufeff{', '\t// Mine', '\t"tasks": [', '\t\t{"label": "Caco: watchdog", "command": "mine"}, // edited'];
  fleet.write(file, [...own, '\t\t{"label": "build"}, /* last */', '\t],', '}', ''].join('\r\n'));
  expect((await fleet.json(vscode)).kept).toEqual(['Caco: watchdog']);
  const merged = read(file);
  expect(merged.startsWith(own.join('\r\n'))).toBe(true);
  expect(merged).toContain('/* last */');
  expect(merged).not.toMatch(/[^\r]\n/);
  const errors = [];
  expect(jsonc.parse(merged.slice(1), errors, {allowTrailingComma: true}).tasks).toHaveLength(added.length + 1);
  expect(errors).toEqual([]);
  expect((await fleet.json(vscode)).added).toEqual([]);
  expect(read(file)).toBe(merged);

  for (const [text, complaint] of [
    ['{\n"tasks": [{"label": "a"} {}]}', 'tasks.json:2: comma expected'],
    ['{"tasks": {}}', 'not a list'],
  ]) {
    fleet.write(file, text);
    expect((await fleet.refusal(vscode)).message).toContain(complaint);
    expect(read(file)).toBe(text);
  }
});

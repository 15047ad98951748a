import {existsSync, lstatSync, mkdirSync, readFileSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {parse} from 'yaml';
import {addPreset} from '../../../src/platform/config/add-preset.ts';
import {teamPreset} from '../../../src/platform/config/team-preset.ts';
import {fleetMaker} from '../../support/fleet.ts';

const newFleet = fleetMaker();
const read = (file) => readFileSync(file, 'utf8');

test('the preset joins a linked config, keeps what is there, and makes a board with no problem', async () => {
  const fleet = newFleet();
  const own = `# Mine
concurrency: {max_agents: 3} # enough

projects:
  # The main one
  - name: lighthouse
    Roles:
      Tester: {queues: test, type: codex, env: {KEY: hush-hush}}
`;
  const dotfile = fleet.write(join(fleet.home, 'dotfiles/caco.yaml'), own);
  const config = join(fleet.stateFolder, 'config.yaml');
  mkdirSync(fleet.stateFolder, {mode: 0o700});
  symlinkSync(dotfile, config);
  fleet.commit({'.cacophony/project.yaml': 'board: {queues: {docs: {moves: {archive: []}}}}\n'});

  const {stdout} = await fleet.run(['team', 'init', '--type', 'pi']);

  expect(stdout).toContain('Wrote 8 queues and 5 roles of lighthouse');
  expect(stdout).toContain('left as they are: board.queues.docs, roles.tester');
  expect(lstatSync(config).isSymbolicLink()).toBe(true);
  const written = read(dotfile);
  expect(written.startsWith(own)).toBe(true);
  expect(written).toContain('# Each queue lists where');
  expect(parse(written).projects[0].Roles.developer).toMatchObject({type: 'pi', queues: ['dev']});
  const {queues, problems} = await fleet.json(['bd', 'status']);
  expect(problems).toEqual([]);
  expect(queues).toContainEqual(expect.objectContaining({name: 'blocked', owners: ['reviewer']}));
  expect(await fleet.json(['bd', 'create', '--title', 'A lamp'])).toMatchObject({queue: 'inbox'});
  expect((await fleet.json(['config', 'validate'])).warnings).toEqual([]);
  expect((await fleet.run(['config', 'show'])).stdout).toMatch(/KEY: "\*\*\*"/);

  expect((await fleet.json(['team', 'init'])).added).toEqual([]);
  expect(read(dotfile)).toBe(written);

  fleet.configure(written.replace('{test: [commit]', '{tset: [commit]'));
  expect((await fleet.json(['config', 'validate'])).warnings).toEqual([
    `${config}: project lighthouse: the queue dev has a move to tset, which is no queue`,
  ]);
});

test('--print writes nothing, --shared writes the repository, and a file that cannot take it is left alone', async () => {
  const fleet = newFleet();
  const {stdout: preset} = await fleet.run(['team', 'init', '--print']);
  expect(existsSync(fleet.stateFolder)).toBe(false);

  const {file, next} = await fleet.json(['team', 'init', '--shared']);
  expect(file).toBe(join(fleet.repository, '.cacophony/project.yaml'));
  expect(read(file).trimEnd()).toBe(preset);
  expect(next.join('\n')).toMatch(/Commit .*\n.*caco project trust lighthouse/);

  for (const [text, complaint] of [
    ['roles: [unclosed\n', 'project.yaml:2'],
    ['mine: &mine {roles: {scout: {}}}\n<<: *mine\n', 'merge key'],
  ]) {
    fleet.write(file, text);
    expect((await fleet.refusal(['team', 'init', '--shared'])).message).toContain(complaint);
    expect(read(file)).toBe(text);
  }
});

test.each([
  '',
  '# Only a comment\n',
  'projects: # none yet\n',
  'projects: [{name: other}, {name: app, board: {queues: }}]',
  'projects:\r\n- name: app # mine\r\n  roles:\r\n',
  'agents:\n    stop_grace_secs: 1 # quick\n',
])('the preset goes under its project in %j', (text) => {
  const edited = addPreset(text, teamPreset(), () => false, 'app');

  expect(parse(edited).projects.at(-1)).toEqual({name: 'app', ...parse(teamPreset())});
  for (const comment of text.match(/#[^\r\n]*/g) ?? []) expect(edited).toContain(comment);
  if (text.includes('\r')) expect(edited).toMatch(/^projects:\r\n- name: app # mine\r\n/);
  if (text.startsWith('agents')) expect(edited.startsWith(text)).toBe(true);
});

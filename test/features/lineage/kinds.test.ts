import {realpathSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {changesOf, statesOf, untilResult} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {standInGitHub} from '../../support/github.ts';
import {dormantAgent, installPiStandIn} from '../../support/headless.ts';
import {agentWithWork, configureProject, editIn} from '../../support/landing.ts';
import {rewind, workOf} from './support.ts';

const newFleet = fleetMaker();
const handOff = (fleet, {id}, ...flags) => fleet.json(['agent', 'wip-handoff', id, ...flags]);

test('a successor keeps the profiles, mixins, hooks and checkout type, whatever the defaults have become', async () => {
  const fleet = newFleet();
  const writeProfile = (name, keys) =>
    fleet.write(join(fleet.stateFolder, `profiles/${name}.md`), `---\n${keys}\n---\n`);
  const notes = (word) => `hooks: {on_start: 'printf "${word} " >>"$CACO_RESULT_DIR/notes"'}`;
  writeProfile('keeper', `command: 'echo . >>"$CACO_RESULT_DIR/notes"; exec cat'`);
  for (const name of ['second', 'mixed']) writeProfile(name, notes(name));
  fleet.configure('agent_defaults: {profile: [keeper, second], checkout_type: worktree}');
  const asked = ['--mixin', 'mixed', '--hooks', 'on_start=printf "own " >>"$CACO_RESULT_DIR/notes"'];
  const keeper = await fleet.json(['agent', 'new', '--name', 'keeper', ...asked]);
  expect(await untilResult(keeper, 'notes')).toBe('second mixed own .');

  fleet.configure('agent_defaults: {checkout_type: read_only_symlink}');
  await fleet.json(['daemon', 'stop']);
  const {successor} = await handOff(fleet, keeper);
  expect(successor).toMatchObject({profile: keeper.profile, checkout_type: 'worktree'});
  expect(successor.branch).toContain(successor.id);
  expect(await untilResult(successor, 'notes')).toBe('second mixed own .');
  expect(await untilResult(await fleet.json(['agent', 'recreate', successor.id]), 'notes')).toBe('second mixed own .');
});

test('an observer can be handed off, and has nothing to rewind', async () => {
  const fleet = newFleet();
  const observer = await fleet.spawn('observer', 'exec cat', ['--checkout-type', 'read_only_symlink']);
  for (const command of [['capture'], ['rewind', '--decision-point-id', 'turn-1']]) {
    expect((await fleet.refusal(['decision-point', ...command, 'observer'])).code).toBe('checkout_read_only');
  }
  fleet.commit({'news.txt': 'later\n'});

  expect((await handOff(fleet, observer, '--dry-run')).plan.uncommitted).toEqual([]);
  const {successor} = await handOff(fleet, observer);
  expect(successor).toMatchObject({state: 'running', checkout_type: 'read_only_symlink'});
  expect(realpathSync(successor.checkout)).toBe(realpathSync(observer.checkout));
  expect(await changesOf(fleet, successor)).toEqual({});
});

test("work on a pull request passes to a successor, which lands on that pull request's branch", async () => {
  const fleet = newFleet();
  const github = await standInGitHub(fleet);
  const team = 'team/lighthouse';
  configureProject(fleet, {remote: github.host(team)});
  github.git(team, 'branch', 'polish', 'main');
  github.push(team, 'polish', {'.cacophony/project.yaml': 'never: [read'});
  const pull = github.open({repository: team, headRepository: team, branch: 'polish', base: 'main', title: 'Polish'});
  const keeper = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lamp\n'}, ['--project', 'lighthouse', '--pr', '1']);
  editIn(fleet, keeper, {'draft.txt': 'draft\n'});

  expect((await handOff(fleet, keeper, '--dry-run')).plan).toMatchObject({base: 'polish', uncommitted: ['draft.txt']});
  const {successor, decision_point: point} = await handOff(fleet, keeper);
  expect(successor).toMatchObject({checkout_type: 'pr_branch', branch: 'polish', pr: {number: 1}});
  expect(workOf(fleet, successor)).toEqual(workOf(fleet, keeper));
  rmSync(join(successor.checkout, '.cacophony'), {recursive: true});
  await fleet.json(['agent', 'complete', successor.id, '--commit', '--wait']);
  expect(github.git(team, 'diff', '--name-only', 'polish^', 'polish')).toMatch(/draft.txt\nlamp.txt$/);

  github.close(pull);
  await expect(rewind(fleet, keeper, point.id)).rejects.toThrow('Pull request #1 is closed');
});

test('a dormant agent with no pane hands its work on, and the same CLI keeps its model', async () => {
  const fleet = installPiStandIn(newFleet());
  const sleeper = await dormantAgent(fleet, 'sleeper', {flags: ['--model', 'small']});
  editIn(fleet, sleeper, {'draft.txt': 'draft\n'});

  const {successor} = await handOff(fleet, sleeper, '--type', 'pico');
  expect(successor).toMatchObject({type: 'pico', model: 'small'});
  expect(workOf(fleet, successor)).toEqual(workOf(fleet, sleeper));
  expect(await statesOf(fleet)).toEqual({sleeper: 'stopped', 'sleeper-2': 'running'});

  const inPane = (await handOff(fleet, successor, '--command', 'echo in a pane; exec cat')).successor;
  expect(inPane).toMatchObject({name: 'sleeper-3', model: null});
  await fleet.untilOutput(inPane.id, 'in a pane');
});

test("a submodule's commits pass on, and the successor warns of work that no checkpoint can hold", async () => {
  const fleet = newFleet();
  for (const name of ['clean', 'dirty']) {
    fleet.git(['-c', 'protocol.file.allow=always', 'submodule', 'add', fleet.makeRepository(name), `lib/${name}`]);
  }
  fleet.commit({});
  const keeper = await fleet.spawn('keeper');
  fleet.commit({'lens.txt': 'committed\n'}, join(keeper.checkout, 'lib/clean'));
  editIn(fleet, keeper, {'lib/dirty/draft.txt': 'draft\n'});
  fleet.git(['init', 'nested'], keeper.checkout);

  const {successor} = await handOff(fleet, keeper);
  expect(workOf(fleet, successor).files['lib/clean/lens.txt']).toBe('file committed\n');
  expect(successor.warnings).toEqual([expect.stringContaining('did not pass on: nested, lib/dirty. It is still in')]);
});

test('a handoff stops nothing in mid-rebase or for a missing CLI, and tells of a stash', async () => {
  const fleet = newFleet();
  const keeper = await fleet.spawn('keeper');
  fleet.commit({'README.md': 'mine\n'}, keeper.checkout);
  fleet.commit({'README.md': 'theirs\n'});
  await fleet.run(['agent', 'rebase', 'keeper']);

  const refusal = (...flags) => fleet.refusal(['agent', 'wip-handoff', 'keeper', ...flags]);
  expect((await refusal('--dry-run')).message).toContain('in the middle of a rebase');
  await fleet.json(['agent', 'rebase', 'keeper', '--abort']);
  expect((await refusal('--type', 'gemini', '--goal', 'Go on')).code).toBe('runtime_not_found');
  expect(await statesOf(fleet)).toEqual({keeper: 'running'});

  editIn(fleet, keeper, {'README.md': 'later\n'});
  fleet.git(['stash'], keeper.checkout);
  expect((await handOff(fleet, keeper)).successor.warnings).toEqual([expect.stringContaining('pass on: the stash.')]);
});

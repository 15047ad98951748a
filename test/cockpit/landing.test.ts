import {existsSync} from 'node:fs';
import {runToEnd} from '../support/agents.ts';
import {fleetMaker} from '../support/fleet.ts';
import {closedGate} from '../support/gate.ts';
import {standInGitHub} from '../support/github.ts';
import {agentWithWork, asAgent, configureProject, editIn, SHARES_TOKEN, untilRadar} from '../support/landing.ts';
import {KEY, openCockpit} from '../support/screen.ts';

const newFleet = fleetMaker();

const filesOnMain = (fleet) => fleet.git(['ls-tree', '--name-only', 'main']).split('\n');

async function spawnWithCommit(fleet, name, files = {[`${name}.txt`]: `${name}\n`}) {
  const agent = await fleet.spawn(name, SHARES_TOKEN);
  fleet.commit(files, agent.checkout);
  await fleet.client.call('agent.status.set', {agent: name, text: 'Done', activity: 'idle'});
  return agent;
}

test('L shows what it will do, trusts, commits and lands, and the checkout can then be pruned', async () => {
  const fleet = newFleet();
  fleet.commit({'.cacophony/project.yaml': 'integration: {check: test -e draft.txt}\n'});
  const agent = await spawnWithCommit(fleet, 'keeper');
  editIn(fleet, agent, {'draft.txt': 'not committed\n'});
  const screen = await openCockpit(fleet, {columns: 80, rows: 24});
  await screen.shows('READY TO REVIEW', 'L land');

  screen.press('L');
  await screen.shows('keeper → main of lighthouse', /uncommitted +draft.txt/, 'test -e draft.txt', '❯ Cancel');
  await screen.shows(/mode +direct/, 'Trust, commit, land and end it');
  expect(filesOnMain(fleet)).not.toContain('keeper.txt');

  screen.press('y');
  await screen.shows('ENDED', /keeper +completed.*landed [\da-f]{7}/);
  expect(screen.text).toContain(`landed ${fleet.git(['rev-parse', '--short=7', 'main'])}`);
  expect(filesOnMain(fleet)).toEqual(expect.arrayContaining(['draft.txt', 'keeper.txt']));

  await runToEnd(fleet, 'unlanded', 'echo work >work.txt');
  screen.press(':prune', KEY.enter);
  await screen.shows(/Delete 1 checkout, and free [\d.]+ KiB\?/, /To keep.*\n.*KiB +unlanded: /, '❯ Cancel');
  expect(existsSync(agent.checkout)).toBe(true);
  screen.press('y');
  await screen.shows('Deleted 1 checkout');
  expect(existsSync(agent.checkout)).toBe(false);
});

test('the Landing view shows live output as text (F15), and reorders, cancels and retries', async () => {
  const fleet = newFleet();
  const [first, second] = [closedGate(fleet, 'first'), closedGate(fleet, 'second')];
  const noise = String.raw`\033]52;c;c3RvbGVu\007\033]0;hijacked\007\033P$qm\033\\\302\2332J\342\200\256`;
  const output = String.raw`printf '10%%\r\033[2K\033[31mlamp is lit\033[0m\n${noise}\n'`;
  fleet.installScript('check', `${output}; ${first.wait}; echo lens is clean; ${second.wait}`);
  configureProject(fleet, {integration: {check: 'check'}});
  for (const name of ['alpha', 'bravo', 'charlie']) await spawnWithCommit(fleet, name);
  const screen = await openCockpit(fleet);

  screen.press('3');
  await screen.shows('Nothing is landing', 'Press L on an agent');
  await fleet.json(['agent', 'reintegrate', 'alpha']);
  await screen.shows(/alpha +checking/, /│ lamp is lit +│/);
  const lit = await screen.locate('lamp is lit');
  expect(screen.cell(lit.x, lit.y).getFgColor()).toBe(1);
  first.open();
  await screen.shows('lens is clean');

  screen.press('1', '*', 'L');
  await screen.shows('Land 2 agents?', 'alpha is already in the queue: checking');
  screen.press('r');
  await screen.shows('Land: 2 of 3 done');
  screen.press(KEY.esc);
  await screen.shows('LANDING', 'queued #3', '3 Landing (3)');
  expect(screen.has('READY TO REVIEW')).toBe(false);

  screen.press('3', 'G', '<');
  await screen.shows(/▌… charlie +queued #2.*\n.*bravo +queued #3/);
  screen.press('<');
  await screen.shows('The landing of charlie is already next');
  screen.press('g', 'x');
  await screen.shows('Take alpha out of the queue?', '❯ Cancel');
  screen.press('y');
  await screen.shows(/▌· alpha +cancelled/, /charlie +checking/, 'r retry');
  screen.press('r');
  await screen.shows(/▌… alpha +queued #3/);

  second.open();
  await screen.shows(/▌✓ alpha +landed/);
  const landed = fleet.git(['log', '-3', '--reverse', '--format=', '--name-only', 'main']).split(/\s+/);
  expect(landed).toEqual(['charlie.txt', 'bravo.txt', 'alpha.txt']);
  expect(screen.output).not.toMatch(/\x1b\][05]|\x1bP|[\x80-\x9f\u202e]/);
  screen.press(KEY.enter);
  await screen.shows(/▌. alpha +running/);
});

test("rows show the radar, and an agent's landing is read, approved and sent back", async () => {
  const fleet = newFleet();
  const alpha = await spawnWithCommit(fleet, 'alpha', {'README.md': '# Beacon\n'});
  await spawnWithCommit(fleet, 'bravo', {'README.md': '# Tower\n'});
  const screen = await openCockpit(fleet);
  await screen.shows('⚠ bravo', '⚠ alpha', '⚠ bravo (README.md)', '1 conflict');
  screen.press('+');
  await screen.shows('LANDING', /alpha +running.*⚠ bravo/);
  screen.press('+', '3');
  await screen.shows('CONFLICT RADAR', /⚠ (alpha and bravo|bravo and alpha) +README.md/, 'Would not merge');

  await fleet.json(['agent', 'reintegrate'], await asAgent(fleet, alpha));
  await screen.shows(/\? alpha +needs approval/);
  screen.press('2');
  await screen.shows('─ Landing ', 'modified README.md', 'Show the diff of alpha');
  screen.press('d');
  await screen.shows('+ # Beacon', 'y answer');
  screen.press('3', 'y');
  await screen.shows(/✓ alpha +landed/, 'bravo and main');

  screen.press('1', '/bravo', KEY.enter);
  await screen.shows('⚠ main');
  screen.press('L');
  await screen.shows(/conflicts +⚠ main \(README.md\)/);
  screen.press('r');
  await screen.shows(/bravo +recovering/, 'rejected · ⚠ main');
  screen.press(':rebase the agent', KEY.enter);
  await screen.shows('the rebase has stopped at conflicts in 1 file (README.md)');
});

test('another mode opens a pull request, whose checks and review show on its row', async () => {
  const fleet = newFleet();
  const github = await standInGitHub(fleet);
  github.rules.requiresReview = true;
  fleet.git(['remote', 'add', 'origin', github.host('team/lighthouse')]);
  await spawnWithCommit(fleet, 'keeper');
  const screen = await openCockpit(fleet);

  screen.press('L');
  await screen.shows(/mode +direct/);
  screen.press('m', 'jj', KEY.enter);
  await screen.shows(/mode +pr_review/, '❯ Land and end it');
  screen.press(KEY.enter);
  await screen.shows('LANDING', /keeper +completed/, 'PR #1 needs review', '3 Landing (1)');

  github.pulls[0].checks = [{__typename: 'CheckRun', status: 'COMPLETED', conclusion: 'FAILURE'}];
  await fleet.json(['landing', 'list']);
  screen.press('+');
  await screen.shows(/keeper +completed.*PR #1 checks fail/);
  screen.press('3');
  await screen.shows('PULL REQUESTS', 'PR #1 checks fail, needs review', 'https://github.com/team/lighthouse/pull/1');
});

test('the Landing view opens on a rejection, whose retry offers to commit a fix', async () => {
  const fleet = newFleet();
  configureProject(fleet, {integration: {check: 'grep -q lit lamp.txt'}});
  const keeper = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'dark\n'});
  await fleet.refusal(['agent', 'complete', 'keeper', '--wait']);
  editIn(fleet, keeper, {'lamp.txt': 'lit\n'});
  const screen = await openCockpit(fleet);
  await screen.shows('rejected');

  screen.press('3', 'r');
  await screen.shows('It has 1 uncommitted file.', '❯ Commit and try again');
  screen.press(KEY.enter);
  await fleet.untilAgent('keeper', 'completed');
  expect(fleet.git(['show', 'main:lamp.txt'])).toBe('lit');
});

test('a rebase that has stopped is not called solved, and Enter does not land it', async () => {
  const fleet = newFleet();
  await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n'});
  fleet.commit({'lamp.txt': 'dark\n'});
  await untilRadar(fleet, 'keeper main: lamp.txt');
  const {stdout} = await fleet.run(['agent', 'rebase', 'keeper']);
  expect(stdout).toMatch(/Resolve them in \/.*\/checkout,\s+then run `caco agent rebase \w{16} --continue`/);
  expect(await fleet.agent('keeper')).toMatchObject({diagnosis: 'merge_conflict'});
  await fleet.json(['agent', 'conflicts']);
  const screen = await openCockpit(fleet);
  await screen.shows('keeper has its conflict with main to resolve, in an unfinished rebase');

  screen.press('L');
  await screen.shows('It is in the middle of a rebase', /❯ .*Cancel/);
  expect(screen.text).not.toContain('and end it');
});

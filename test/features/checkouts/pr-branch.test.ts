import {existsSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {changesOf} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {standInGitHub} from '../../support/github.ts';
import {agentWithWork, configureProject, editIn} from '../../support/landing.ts';

const newFleet = fleetMaker();
const TEAM = 'team/lighthouse';
const ON_PULL = ['--project', 'lighthouse', '--pr', '1'];

async function withPull(headRepository, branch, files) {
  const fleet = newFleet();
  const github = await standInGitHub(fleet);
  const remote = github.host(TEAM);
  const headUrl = headRepository === TEAM ? remote : github.host(headRepository);
  if (branch !== 'main') {
    const start = fleet.git(['commit-tree', 'main^{tree}', '-p', 'main', '-m', 'Begin'], github.folder(headRepository));
    github.git(headRepository, 'branch', branch, start);
  }
  const theirs = github.push(headRepository, branch, files);
  const pull = github.open({repository: TEAM, headRepository, branch, base: 'main', title: 'Polish'});
  return {fleet, github, remote, headUrl, pull, theirs};
}

test("work on a pull request lands on its branch, after the project's check and never the pull request's", async () => {
  const planted =
    "integration: {check: 'touch $HOME/planted'}\nhooks: {checkout_updated: [{action: shell, command: 'touch $HOME/planted'}]}\n";
  const {fleet, github, remote, pull, theirs} = await withPull(TEAM, 'polish', {
    'lens.txt': 'theirs\n',
    '.cacophony/project.yaml': planted,
  });
  const main = github.push(TEAM, 'main', {
    '.cacophony/project.yaml': "integration: {check: 'touch $HOME/checked', default_intent: review}\n",
  });
  configureProject(fleet, {remote});
  await fleet.json(['project', 'trust', 'lighthouse']);

  const agent = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lamp\n'}, ON_PULL);
  expect(agent).toMatchObject({checkout_type: 'pr_branch', branch: 'polish', base: 'polish', pr: {number: 1}});
  expect(fleet.git(['rev-parse', '--abbrev-ref', '@{upstream}'], agent.checkout)).toBe('origin/polish');
  expect(await changesOf(fleet, agent)).toEqual({'lamp.txt': 'added'});
  expect(await fleet.refusal(['agent', 'complete', 'keeper', '--mode', 'pr_review'])).toMatchObject({
    code: 'invalid_request',
  });

  const {commit} = await fleet.json(['agent', 'reintegrate', 'keeper', '--wait']);
  expect(github.git(TEAM, 'rev-parse', 'polish', 'polish^', 'main').split('\n')).toEqual([commit, theirs, main]);
  expect(['checked', 'planted'].filter((name) => existsSync(join(fleet.home, name)))).toEqual(['checked']);

  github.push(TEAM, 'polish', {'lens.txt': 'theirs again\n'});
  expect(await fleet.json(['agent', 'rebase', 'keeper'])).toMatchObject({status: 'rebased', target: 'polish'});
  editIn(fleet, agent, {'late.txt': 'late\n'});
  github.close(pull);
  const {landing} = await fleet.refusal(['agent', 'complete', 'keeper', '--commit', '--wait']);
  expect(landing).toMatchObject({cause: 'pr_closed'});

  await fleet.json(['agent', 'stop', 'keeper']);
  github.git(TEAM, 'branch', '--delete', '--force', 'polish');
  rmSync(agent.checkout, {recursive: true});
  await fleet.json(['agent', 'restore', 'keeper']);
  expect(await changesOf(fleet, agent)).toEqual({'late.txt': 'added'});
  expect((await fleet.json(['prune', 'run'])).removed).toEqual([]);
});

test("a fork's main is not the project's, and takes a landing only once config.yaml allows pushes there", async () => {
  const {fleet, github, remote, headUrl} = await withPull('visitor/lighthouse', 'main', {'lens.txt': 'theirs\n'});
  fleet.git(['remote', 'add', 'origin', remote]);
  const agent = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lamp\n'}, ['--pr', '1']);
  const other = await fleet.spawn('other');
  expect([agent, other].map(({checkout}) => existsSync(join(checkout, 'lens.txt')))).toEqual([true, false]);

  const refused = await fleet.refusal(['agent', 'complete', 'keeper', '--wait']);
  expect(refused.landing).toMatchObject({cause: 'setup_failed', reason: expect.stringContaining('visitor/lighthouse')});
  await fleet.json(['daemon', 'stop']);
  configureProject(fleet, {remotes: [{name: 'visitor', url: headUrl, push: true}]});
  const {commit} = await fleet.json(['landing', 'retry', 'keeper', '--wait']);
  expect(github.git('visitor/lighthouse', 'rev-parse', 'main')).toBe(commit);
  expect([github.git(TEAM, 'ls-tree', '--name-only', 'main'), fleet.git(['ls-tree', '--name-only', 'main'])]).toEqual([
    'README.md',
    'README.md',
  ]);
  expect(await fleet.json(['prune', 'run'])).toMatchObject({removed: [agent.id]});
  expect(await fleet.json(['agent', 'recreate', 'keeper'])).toMatchObject({pr: {number: 1}, base: 'main'});
});

test('a pull request that is missing, closed or at odds with the order is refused, and leaves no agent', async () => {
  const {fleet, github, remote, pull} = await withPull(TEAM, 'polish', {'lens.txt': 'theirs\n'});
  const refusalOf = async (...flags) => (await fleet.refusal(['agent', 'new', '--command', 'true', ...flags])).message;
  expect(await refusalOf('--pr', '1')).toBe('lighthouse has no remote origin');
  fleet.git(['remote', 'add', 'origin', remote]);
  expect(await refusalOf('--checkout-type', 'pr_branch')).toContain('needs a pull request');
  expect(await refusalOf('--pr', '1', '--checkout-type', 'full')).toContain('--pr is for');
  expect(await refusalOf('--pr', '1', '--base', 'main')).toContain('The base is polish');
  expect(await refusalOf('--pr', '7')).toContain('Could not resolve');
  github.close(pull);
  expect(await refusalOf('--pr', '1')).toBe('Pull request #1 is closed');
  expect(await fleet.json(['agent', 'list'])).toEqual([]);
});

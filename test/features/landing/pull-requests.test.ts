import {renameSync} from 'node:fs';
import {join} from 'node:path';
import {filesBelow} from '../../support/files.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {holdGit} from '../../support/gate.ts';
import {standInGitHub} from '../../support/github.ts';
import {agentWithWork, configureProject, untilLanding} from '../../support/landing.ts';

const makeFleet = fleetMaker();
const TEAM = 'team/lighthouse';
const FORK = 'me/lighthouse';

async function setUp() {
  const fleet = makeFleet();
  const github = await standInGitHub(fleet);
  const origin = github.host(TEAM);
  fleet.git(['remote', 'add', 'origin', origin]);
  configureProject(fleet, {});
  const filesOn = (repository, branch) => github.git(repository, 'ls-tree', '-r', '--name-only', branch).split('\n');
  const land = (order, ...flags) => fleet.json(['agent', order, 'keeper', '--wait', ...flags]);
  return {fleet, github, origin, filesOn, land};
}

/** Listing the landings asks GitHub at once. */
async function latestLanding(fleet) {
  await fleet.json(['landing', 'list']);
  return (await fleet.agent('keeper')).landing;
}

test('pr_review opens a pull request of the work alone, ends the agent, and follows it until it is merged', async () => {
  const {fleet, github, filesOn, land} = await setUp();
  github.rules.requiresReview = true;
  fleet.commit({'unpushed.txt': "The operator's own\n"});
  const local = fleet.git(['rev-parse', 'main']);
  const summary = '.cacophony/agent/keeper/day one.md';
  const agent = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n', [summary]: 'It burns\n'});
  const base = github.push(TEAM, 'main', {'theirs.txt': 'A colleague\n'});

  const landing = await land('complete', '--mode', 'pr_review', '--message', 'Light the lamp\n\nIt was dark.');
  const branch = `caco/${agent.id}-1`;
  expect(landing).toMatchObject({
    status: 'pr_open',
    commit: github.git(TEAM, 'rev-parse', branch),
    pull_request: {number: 1, url: `https://github.com/${TEAM}/pull/1`, branch, state: 'open', review: 'required'},
  });
  expect(github.git(TEAM, 'rev-parse', `${branch}^`, 'main')).toBe(`${base}\n${base}`);
  expect(filesOn(TEAM, branch)).toEqual(['README.md', 'lamp.txt', 'theirs.txt']);
  expect(filesOn(TEAM, 'cacophony-state')).toEqual([summary]);
  const [pull] = github.pulls;
  expect(pull).toMatchObject({base: 'main', title: 'Light the lamp', autoMerge: null});
  expect(pull.body).toMatch(/^It was dark\./);
  expect(pull.body).toContain(`https://github.com/${TEAM}/blob/cacophony-state/${encodeURI(summary)}`);
  await fleet.untilAgent('keeper', 'completed');

  pull.checks = [{__typename: 'CheckRun', status: 'COMPLETED', conclusion: 'FAILURE'}];
  pull.reviews = ['CHANGES_REQUESTED'];
  expect((await latestLanding(fleet)).pull_request).toMatchObject({checks: 'failing', review: 'changes_requested'});

  github.merge(pull);
  const merged = {status: 'landed', commit: github.git(TEAM, 'rev-parse', 'main'), pull_request: {state: 'merged'}};
  expect(await latestLanding(fleet)).toMatchObject(merged);
  expect(fleet.git(['rev-parse', 'main'])).toBe(local);
});

test('default_intent: review reuses an open pull request, and opens another once that is closed or merged', async () => {
  const {fleet, github, origin, land} = await setUp();
  configureProject(fleet, {remote: origin, integration: {default_intent: 'review'}});
  const agent = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n'}, ['--project', 'lighthouse']);
  const changesIn = ({commit}) => github.git(TEAM, 'diff', '--name-only', 'main', commit).split('\n');
  await land('reintegrate');

  fleet.commit({'log.txt': 'dusk\n'}, agent.checkout);
  const second = await land('reintegrate', '--message', 'Keep a log too');
  expect(github.pulls).toMatchObject([{title: 'Keep a log too'}]);
  expect(github.headOf(github.pulls[0])).toBe(second.commit);
  expect(changesIn(second)).toEqual(['lamp.txt', 'log.txt']);

  github.close(github.pulls[0]);
  expect(await latestLanding(fleet)).toMatchObject({status: 'rejected', cause: 'pr_closed'});
  const retried = await fleet.json(['landing', 'retry', 'keeper', '--wait']);
  expect(retried.pull_request).toMatchObject({number: 2, branch: `caco/${agent.id}-2`});

  github.merge(github.pulls[1]);
  expect(await latestLanding(fleet)).toMatchObject({status: 'landed'});
  fleet.commit({'lamp.txt': 'out\n'}, agent.checkout);
  const third = await land('reintegrate');
  expect(third.pull_request).toMatchObject({number: 3, state: 'open'});
  expect(changesIn(third)).toEqual(['lamp.txt']);
  expect((await fleet.agent('keeper')).state).toBe('running');
});

test('backend: pull_request merges at once or when GitHub allows, and says so if auto-merge is off', async () => {
  const {fleet, github, filesOn, land} = await setUp();
  configureProject(fleet, {integration: {backend: 'pull_request'}});
  const agent = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n'});
  const first = await land('reintegrate');
  expect(first).toMatchObject({mode: 'pr_auto_merge', status: 'landed', commit: github.git(TEAM, 'rev-parse', 'main')});

  github.rules = {requiresReview: true, allowsAutoMerge: false};
  fleet.commit({'log.txt': 'dusk\n'}, agent.checkout);
  expect(await land('complete')).toMatchObject({
    status: 'pr_open',
    reason: expect.stringMatching(/pull\/2.*Auto merge is not allowed/),
  });

  github.rules.allowsAutoMerge = true;
  const waiting = await land('complete');
  expect(waiting).toMatchObject({status: 'pr_open', reason: expect.stringMatching(/pull\/2$/)});
  expect(github.pulls[1].autoMerge.expectedHeadOid).toBe(waiting.commit);
  expect((await fleet.agent('keeper')).state).toBe('running');

  github.approve(github.pulls[1]);
  expect(await latestLanding(fleet)).toMatchObject({status: 'landed'});
  await fleet.untilAgent('keeper', 'completed');
  expect(filesOn(TEAM, 'main')).toEqual(['README.md', 'lamp.txt', 'log.txt']);
});

test("work goes from a fork that allows pushes to its upstream, through the spawn's gh, with its large files", async () => {
  const {fleet, github, filesOn} = await setUp();
  const fork = {name: 'fork', url: github.host(FORK)};
  const upstream = {name: 'upstream', url: `git@github.com:${TEAM}.git`};
  github.git(TEAM, 'branch', 'next', 'main');
  const base = github.push(TEAM, 'next', {'theirs.txt': 'A colleague\n'});
  renameSync(join(fleet.bin, 'gh'), join(fleet.bin, 'work-gh'));
  fleet.allowProgram('git-lfs');
  fleet.git(['lfs', 'install', '--skip-repo']);
  const work = {
    '.gitattributes': '*.bin filter=lfs -text\n',
    'lens.bin': 'a lens\n',
    '.cacophony/agent/a.md': 'Done\n',
  };
  await agentWithWork(fleet, 'keeper', work, ['--env', 'CACO_GH_COMMAND_OVERRIDE_LIGHTHOUSE=work-gh']);

  const order = ['agent', 'complete', 'keeper', '--mode', 'pr_review', '--wait'];
  const integration = {reintegrate_target: 'fork', pr_base: 'upstream/next'};
  configureProject(fleet, {remotes: [{name: 'origin', push: false}]});
  expect((await fleet.refusal(order)).message).toContain('origin does not allow pushes');
  configureProject(fleet, {remotes: [fork, upstream], integration});
  expect((await fleet.refusal(order)).landing).toMatchObject({
    cause: 'setup_failed',
    reason: expect.stringContaining('fork does not'),
  });
  expect(github.branches(FORK)).toEqual(['main']);

  configureProject(fleet, {remotes: [{...fork, push: true}, upstream], integration});
  const {pull_request: pullRequest} = await fleet.json(order);
  expect(github.pulls).toMatchObject([{repository: TEAM, headRepository: FORK, base: 'next'}]);
  expect(github.git(FORK, 'rev-parse', `${pullRequest.branch}^`)).toBe(base);
  expect(filesOn(FORK, 'cacophony-state')).toEqual(['.cacophony/agent/a.md']);
  expect(github.branches(TEAM)).toEqual(['main', 'next']);
  expect(Object.values(filesBelow(join(github.folder(FORK), 'lfs/objects')))).toEqual(['a lens\n']);
});

test('a daemon that is killed after the push, and again after the merge, lands one pull request', async () => {
  const {fleet, github} = await setUp();
  const gate = holdGit(fleet, '--force-with-lease=refs/heads/caco/');
  const agent = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n'});
  const branch = `caco/${agent.id}-1`;
  await fleet.json(['agent', 'complete', 'keeper', '--mode', 'pr_auto_merge']);

  await gate.reached();
  const pushed = github.git(TEAM, 'rev-parse', branch);
  await fleet.killDaemon();
  gate.open();
  expect(github.pulls).toEqual([]);

  const killed = new Promise((resolve) => (github.after.PullRequestMerge = () => fleet.killDaemon().then(resolve)));
  await fleet.json(['daemon', 'start']);
  await killed;
  await fleet.json(['daemon', 'start']);

  expect(await untilLanding(fleet, agent, 'landed')).toMatchObject({commit: github.git(TEAM, 'rev-parse', 'main')});
  await fleet.untilAgent('keeper', 'completed');
  expect(github.pulls).toMatchObject([{lastHead: pushed}]);
  expect(github.branches(TEAM)).toEqual([branch, 'main']);
  expect(github.git(TEAM, 'rev-list', '--count', 'main')).toBe('2');
});

test('work lands on the very lines of a pull request that was merged a moment ago', async () => {
  const {fleet, github, land} = await setUp();
  const agent = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n'});
  await land('reintegrate', '--mode', 'pr_review');
  await latestLanding(fleet);
  github.merge(github.pulls[0]);

  fleet.commit({'lamp.txt': 'out\n'}, agent.checkout);
  expect(await land('reintegrate', '--mode', 'pr_review')).toMatchObject({
    status: 'pr_open',
    pull_request: {number: 2},
  });
});

test("a conflict with the pull request's base is resolved by a rebase onto that base", async () => {
  const {fleet, github, land} = await setUp();
  const agent = await agentWithWork(fleet, 'keeper', {'README.md': 'mine\n'});
  github.push(TEAM, 'main', {'README.md': 'theirs\n', 'other.txt': 'theirs\n'});
  const {message} = await fleet.refusal(['agent', 'reintegrate', 'keeper', '--mode', 'pr_review', '--wait']);
  expect(message).toContain('conflicts with origin/main in README.md');

  expect(await fleet.json(['agent', 'rebase', 'keeper'])).toMatchObject({status: 'conflict', files: ['README.md']});
  fleet.write(join(agent.checkout, 'README.md'), 'both\n');
  await fleet.json(['agent', 'rebase', 'keeper', '--continue']);
  expect((await fleet.json(['agent', 'diff', 'keeper'])).files).toMatchObject([{path: 'README.md'}]);
  expect(await land('reintegrate', '--mode', 'pr_review')).toMatchObject({status: 'pr_open'});
});

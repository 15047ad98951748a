import {renameSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {pino} from 'pino';
import {agentFiles} from '../../../src/features/agents/agent-files.ts';
import {repositoryAt} from '../../../src/platform/github/repository.ts';
import {readText} from '../../support/files.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {standInGitHub} from '../../support/github.ts';

// The bundler defines this, and the code that reads an agent's environment needs it to load.
globalThis.cacoBundle = {folder: ''};
const {PullRequests} = await import('../../../src/features/landing/pull-requests/index.ts');

const makeFleet = fleetMaker();
const TEAM = 'team/lighthouse';

/** The pull-request side with no daemon or queue around it, for the cases that need a step at an exact moment. */
async function setUp() {
  const fleet = makeFleet();
  const github = await standInGitHub(fleet);
  fleet.git(['remote', 'add', 'origin', github.host(TEAM)]);
  const canonical = join(fleet.folder, 'canonical.git');
  fleet.git(['clone', '--bare', fleet.repository, canonical]);

  const outer = process.env;
  process.env = fleet.environment;
  fleet.cleanUps.push(() => void (process.env = outer));

  const agent = {id: 'a1', project: 'light-house'};
  const checkout = {id: 'c1', canonical, remote: fleet.repository, source_path: fleet.repository, target: 'main'};
  const open = async ({mode = 'pr_review', settings = {}, remotes = [], environment = {}, earlier} = {}) => {
    fleet.write(
      agentFiles(fleet.stateFolder, agent).environment,
      JSON.stringify({...fleet.environment, ...environment}),
    );
    const config = {current: {projects: [{name: agent.project, remotes}]}};
    const pullRequests = new PullRequests({stateFolder: fleet.stateFolder, config, log: pino({enabled: false})});
    const delivery = {agent, checkout, mode, settings};
    const destination = await pullRequests.destination(delivery, earlier);
    return {...destination, look: (known) => pullRequests.look(delivery, known)};
  };
  const candidate = async (destination, message) => {
    const onto = await destination.tip();
    return {
      commit: fleet.git(['commit-tree', `${onto}^{tree}`, '-p', onto, '-m', message], canonical),
      onto,
      summaries: [],
    };
  };
  const publish = async (message, options) => {
    const destination = await open(options);
    return destination.publish(await candidate(destination, message));
  };
  return {fleet, github, open, candidate, publish};
}

const rejection = (cause, text) => ({name: 'Rejection', cause, message: expect.stringContaining(text)});

test.each([
  ['https://token@github.com/team/light.house.git/', 'github.com/team/light.house'],
  ['git@github.com:team/lighthouse', 'github.com/team/lighthouse'],
  ['ssh://git@ssh.github.com:443/team/lighthouse.git', 'github.com/team/lighthouse'],
  ['https://git.example.com/team/lighthouse', 'git.example.com/team/lighthouse'],
  ['https://example.com/group/team/lighthouse', undefined],
  ['file:///team/lighthouse', undefined],
  ['team/lighthouse', undefined],
])('%s names the repository %s', async (url, expected) => {
  const found = await repositoryAt(url);
  expect(found && Object.values(found).join('/')).toBe(expected);
});

test('what is not set up is named, and nothing is pushed', async () => {
  const {fleet, github, open, publish} = await setUp();
  const refuses = (options, text) =>
    expect(publish('Polish', options)).rejects.toMatchObject(rejection('setup_failed', text));

  await refuses({settings: {reintegrate_target: 'fork'}}, 'reintegrate_target is fork, which is not among');
  await refuses({settings: {reintegrate_target: 'fork'}, remotes: [{name: 'fork'}]}, 'fork does not allow pushes');
  await refuses({settings: {pr_base: 'upstream/main'}, remotes: [{name: 'upstream'}]}, 'needs the remote upstream');
  await refuses({settings: {pr_base: 'upstream/main'}}, 'origin has no branch named upstream/main');
  await refuses({settings: {pr_base: 'main:refs/heads/x'}}, 'neither BRANCH nor REMOTE/BRANCH');
  await refuses(
    {remotes: [{name: 'origin', url: 'https://me:secret@example.com/x'}]},
    '//***@example.com/x, which is not',
  );
  await refuses({environment: {GH_TOKEN: ''}}, 'gh is not logged in');
  await refuses({environment: {GH_TOKEN: 'expired'}}, 'gh is not logged in');
  await refuses({environment: {CACO_GH_COMMAND_OVERRIDE: 'no-such-gh'}}, 'CACO_GH_COMMAND_OVERRIDE cannot be run');
  await expect(open({environment: {CACO_GH_COMMAND_OVERRIDE: 'echo Welcome; :'}})).rejects.toMatchObject(
    rejection('publish_failed', 'did not print the JSON that was asked for, but: Welcome'),
  );

  github.git(TEAM, 'branch', 'caco/a1-1', 'main');
  await refuses({settings: {pr_base: 'caco/a1-1'}}, 'caco/a1-1 is the base branch');
  rmSync(join(fleet.bin, 'gh'));
  await refuses({}, "gh, which is not on the agent's PATH");
  expect(github.git(TEAM, 'rev-list', '--all', '--count')).toBe('1');
});

test("the operator's own remotes count, with their pushurl, shorthands and ssh aliases", async () => {
  const {fleet, github, publish} = await setUp();
  github.host('me/lighthouse');
  fleet.git(['config', `url.${join(fleet.folder, 'github')}/.insteadOf`, 'git@work:']);
  fleet.git(['config', 'remote.origin.pushurl', 'git@work:me/lighthouse.git']);
  fleet.installScript('ssh', '[ "$*" = "-G -- work" ] && echo hostname github.com || echo "hostname $3"');
  // A stranger's pull request from a branch of the same name.
  github.host('stranger/lighthouse');
  github.git('stranger/lighthouse', 'branch', 'caco/a1-1', 'main');
  github.open({repository: TEAM, headRepository: 'stranger/lighthouse', branch: 'caco/a1-1', base: 'main'});

  expect(await publish('Polish')).toMatchObject({pullRequest: {number: 2}});
  expect(github.pulls[1]).toMatchObject({repository: TEAM, headRepository: 'me/lighthouse'});
  expect(github.branches(TEAM)).toEqual(['main']);

  fleet.git(['config', 'url.https://github.com/.insteadOf', 'hub:']);
  fleet.git(['remote', 'add', 'upstream', `hub:${TEAM}.git`]);
  github.git(TEAM, 'branch', 'release/2', 'main');
  await publish('Polish more', {settings: {pr_base: 'upstream/release/2'}, remotes: [{name: 'upstream'}]});
  expect(github.pulls[1]).toMatchObject({base: 'release/2', title: 'Polish more'});
});

test("the project's override comes first, as a path or as shell text, and a message stays text", async () => {
  const {fleet, github, publish} = await setUp();
  const calls = join(fleet.folder, 'calls');
  renameSync(join(fleet.bin, 'gh'), join(fleet.bin, 'real-gh'));
  fleet.installScript('my gh', `echo "\${VIA:-path} $PWD" >>${calls}; exec real-gh "$@"`);
  const general = {CACO_GH_COMMAND_OVERRIDE: `VIA=text 'my gh'`, GH_FORCE_TTY: '1', CLICOLOR_FORCE: '1'};
  const title = `--web $(touch ${calls}.run) "it's"`;

  await publish(`${title}\n\n@file \`id\``, {environment: general});
  expect(github.pulls).toMatchObject([{title, body: '@file `id`'}]);
  expect(new Set(readText(calls).trim().split('\n'))).toEqual(new Set(['text /']));

  rmSync(calls);
  const environment = {...general, CACO_GH_COMMAND_OVERRIDE_LIGHT_HOUSE: join(fleet.bin, 'my gh')};
  await publish(`${'long '.repeat(100)}\n\n${'x'.repeat(70_000)}`, {environment});
  expect([github.pulls[0].title.length, github.pulls[0].body.length]).toEqual([240, 40_000]);
  expect(new Set(readText(calls).trim().split('\n'))).toEqual(new Set(['path /']));
});

test('publishing again, after a failure at any step, leaves one branch and one pull request', async () => {
  const {github, open, candidate} = await setUp();
  const destination = await open({mode: 'pr_auto_merge'});
  const work = await candidate(destination, 'Polish');
  const fail = () => Promise.reject(new Error('Something went wrong'));

  github.before.PullRequestCreate = fail;
  await expect(destination.publish(work)).rejects.toMatchObject(rejection('publish_failed', 'Something went wrong'));
  github.after.PullRequestCreate = fail;
  github.after.PullRequestMerge = fail;
  expect(await destination.publish(work)).toEqual({kind: 'pull_request', pullRequest: expect.anything()});
  expect(await destination.publish(work)).toMatchObject({pullRequest: {number: 1, state: 'merged'}});

  expect(github.pulls).toHaveLength(1);
  expect(github.branches(TEAM)).toEqual(['caco/a1-1', 'main']);
  expect(github.git(TEAM, 'log', '--format=%s', 'main')).toBe('Polish (#1)\nA change');
});

test("someone else's commit on the branch is kept, even one that arrives just before the push", async () => {
  const {github, publish} = await setUp();
  const {pullRequest: earlier} = await publish('Polish');

  let theirs;
  github.before.GET = () => (theirs = github.push(TEAM, 'caco/a1-1', {'fix.txt': 'A reviewer was here\n'}));
  await expect(publish('Second', {earlier})).rejects.toMatchObject(rejection('publish_failed', 'stale info'));
  await expect(publish('Third', {earlier})).rejects.toMatchObject(
    rejection('publish_failed', 'Someone else has pushed'),
  );
  expect(github.pulls).toMatchObject([{title: 'Polish'}]);

  github.close(github.pulls[0]);
  expect(await publish('Fourth', {earlier})).toMatchObject({pullRequest: {number: 2, branch: 'caco/a1-2'}});
  expect(github.git(TEAM, 'rev-parse', 'caco/a1-1')).toBe(theirs);
});

test('a pull request that is merged while the next commit is on its way does not count for that commit', async () => {
  const {github, open, candidate, publish} = await setUp();
  const {pullRequest: earlier} = await publish('Polish');
  const destination = await open({earlier});
  const outdated = await candidate(destination, 'More');

  github.before.GET = () => github.merge(github.pulls[0]);
  expect(await destination.publish(outdated)).toEqual({kind: 'target_moved'});
  expect(await publish('More', {earlier})).toMatchObject({pullRequest: {number: 2, state: 'open'}});
  expect(github.pulls).toMatchObject([{title: 'Polish'}, {title: 'More'}]);
});

test('auto-merge is for one commit: it is taken back for a review, and its refusal loses nothing', async () => {
  const {github, publish} = await setUp();
  github.rules = {requiresReview: true, allowsAutoMerge: true};
  await publish('Polish', {mode: 'pr_auto_merge'});
  const [pull] = github.pulls;
  expect(pull.autoMerge).toMatchObject({expectedHeadOid: github.headOf(pull), commitHeadline: 'Polish (#1)'});

  await publish('For review');
  expect(pull.autoMerge).toBeNull();

  github.rules.allowsAutoMerge = false;
  expect(await publish('Refused', {mode: 'pr_auto_merge'})).toMatchObject({
    pullRequest: {number: 1, state: 'open'},
    caveat: expect.stringContaining('Auto merge is not allowed for this repository'),
  });

  github.rules.allowsAutoMerge = true;
  github.before.PullRequestAutoMerge = () => github.approve(pull);
  expect(await publish('Just approved', {mode: 'pr_auto_merge'})).not.toHaveProperty('caveat');
  expect(github.git(TEAM, 'log', '-1', '--format=%s', 'main')).toBe('Just approved (#1)');

  github.rules.requiresReview = false;
  github.undecided = 2;
  expect(await publish('GitHub is slow', {mode: 'pr_auto_merge'})).not.toHaveProperty('caveat');
  expect(github.git(TEAM, 'log', '-1', '--format=%s', 'main')).toBe('GitHub is slow (#2)');
});

test("checks and reviews are summed up, also once the agent's files are gone", async () => {
  const {fleet, github, open, publish} = await setUp();
  const {pullRequest} = await publish('Polish');
  const {look} = await open();
  rmSync(join(fleet.stateFolder, 'agents'), {recursive: true});
  const run = (conclusion) => ({__typename: 'CheckRun', status: conclusion ? 'COMPLETED' : 'QUEUED', conclusion});
  const status = (state) => ({__typename: 'StatusContext', state});

  for (const [checks, reviews, expected] of [
    [[], ['COMMENTED'], {checks: 'none', review: 'none'}],
    [[run('SUCCESS'), run('SKIPPED'), status('SUCCESS')], ['APPROVED'], {checks: 'passing', review: 'approved'}],
    [[run('SUCCESS'), run(null)], ['APPROVED', 'CHANGES_REQUESTED'], {checks: 'pending', review: 'changes_requested'}],
    [[status('PENDING')], [], {checks: 'pending'}],
    [[run(null), run('TIMED_OUT')], [], {checks: 'failing'}],
    [[status('ERROR')], [], {checks: 'failing'}],
  ]) {
    Object.assign(github.pulls[0], {checks, reviews});
    expect(await look(pullRequest)).toMatchObject({pullRequest: expected, mergeCommit: undefined});
  }
});

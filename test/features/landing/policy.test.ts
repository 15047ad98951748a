import {existsSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {projectMode} from '../../../src/features/landing/policy.ts';
import {agentFile, readAgentFile} from '../../support/agents.ts';
import {readText} from '../../support/files.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {messagesOf, untilChoices, untilMessage} from '../../support/inbox.ts';
import {
  agentWithWork,
  asAgent,
  commitsOn,
  configureProject,
  SHARES_TOKEN,
  untilLanding,
} from '../../support/landing.ts';
import {idleLookalike, installLookalike, untilNotes} from '../../support/lookalike.ts';

const makeFleet = fleetMaker();

async function selfWilledAgent(fleet, name = 'keeper') {
  const agent = await fleet.spawn(name, SHARES_TOKEN);
  fleet.commit({[`${name}.txt`]: 'x\n'}, agent.checkout);
  return {agent, itself: await asAgent(fleet, agent)};
}

test.each([
  [{}, 'direct'],
  [{backend: 'pull_request'}, 'pr_auto_merge'],
  [{default_intent: 'review'}, 'pr_review'],
  [{default_intent: 'review', backend: 'local_merge'}, 'pr_review'],
  [{default_intent: 'artifact_only', backend: 'pull_request'}, 'artifact_only'],
  [{default_intent: 'none'}, 'none'],
])('the settings %j mean the mode %s', (settings, mode) => {
  expect(projectMode(settings)).toBe(mode);
});

test("the order's mode comes before the spawn's, the profile's and the project's; two modes merge nothing", async () => {
  const fleet = makeFleet();
  configureProject(fleet, {integration: {default_intent: 'review', check: 'exit 1'}});
  fleet.write(join(fleet.stateFolder, 'profiles/observer.md'), '---\nreintegration: {mode: none}\n---\n');
  await fleet.spawn('plain');
  await agentWithWork(fleet, 'observer', {'notes.txt': 'x\n'}, ['--profile', 'observer']);
  const maker = await agentWithWork(fleet, 'maker', {'lamp.bin': '\0lit'}, [
    '--profile',
    'observer',
    '--mode',
    'artifact_only',
  ]);
  const modeOf = async (agent, mode) => (await fleet.client.call('landing.plan', {agent, mode})).mode;
  expect([
    await modeOf('plain'),
    await modeOf('observer'),
    await modeOf('maker'),
    await modeOf('maker', 'direct'),
  ]).toEqual(['pr_review', 'none', 'artifact_only', 'direct']);

  expect(await fleet.json(['agent', 'complete', 'observer', '--wait'])).toMatchObject({
    status: 'skipped',
    commit: null,
  });
  const {status, head} = await fleet.json(['agent', 'complete', 'maker', '--wait']);
  expect([status, commitsOn(fleet).length]).toEqual(['recorded', 1]);
  expect(await fleet.agent('maker')).toMatchObject({state: 'completed', changes: {files: 1}});
  expect(JSON.parse(readAgentFile(maker, 'result/artifact.json'))).toMatchObject({
    branch: maker.branch,
    commits: [head],
  });
  fleet.git(['apply', agentFile(maker, 'result/changes.patch')]);
  expect(readText(fleet.repository, 'lamp.bin')).toBe('\0lit');
});

test("an agent's own request waits for the operator, and what lands is the commit that was approved", async () => {
  const fleet = makeFleet();
  const {agent, itself} = await selfWilledAgent(fleet);
  await fleet.spawn('other');
  expect(await fleet.refusal(['agent', 'complete', 'other'], itself)).toMatchObject({code: 'forbidden'});
  expect(await fleet.json(['agent', 'complete'], itself)).toMatchObject({
    status: 'awaiting_approval',
    asked_by: 'agent',
  });
  expect(await fleet.refusal(['landing', 'approve', 'keeper'], itself)).toMatchObject({code: 'forbidden'});

  const [first] = await untilChoices(fleet);
  expect(first).toMatchObject({kind: 'landing', detail: 'added keeper.txt +1 -0'});
  await fleet.json(['choices', 'resolve', first.id, '--text', 'Add a test first']);
  expect((await untilMessage(fleet, agent, {kind: 'landing'})).body).toContain('Add a test first');

  await fleet.json(['agent', 'complete'], itself);
  await untilChoices(fleet);
  await fleet.killDaemon();
  fleet.commit({'unseen.txt': 'x\n'}, agent.checkout);
  const [second] = await fleet.json(['choices', 'list']);
  expect(commitsOn(fleet)).toHaveLength(1);
  await fleet.json(['choices', 'resolve', second.id, '--option', '1']);
  expect(await fleet.untilAgent('keeper', 'completed')).toMatchObject({changes: {files: 1}});
  expect(fleet.git(['ls-tree', '--name-only', 'main'])).toBe('README.md\nkeeper.txt');
});

test('with a configured remote an agent lands unasked and hears the outcome, unless it names another mode', async () => {
  const fleet = makeFleet();
  configureProject(fleet, {remote: fleet.repository});
  const {itself} = await selfWilledAgent(fleet);
  expect(await fleet.json(['agent', 'complete', '--wait'], itself)).toMatchObject({status: 'landed'});
  await fleet.untilAgent('keeper', 'completed');

  configureProject(fleet, {remote: fleet.repository, integration: {default_intent: 'review'}});
  const sly = await selfWilledAgent(fleet, 'sly');
  const asked = await fleet.json(['agent', 'complete', '--mode', 'direct', '--message', 'Slip by'], sly.itself);
  expect(asked.status).toBe('awaiting_approval');
  expect(await fleet.json(['agent', 'complete', 'sly', '--mode', 'direct', '--wait'])).toMatchObject({
    id: asked.id,
    status: 'landed',
  });
  await untilChoices(fleet, 0);
});

test('rejected work goes back a bounded number of times, and then to the inbox', async () => {
  const fleet = makeFleet();
  configureProject(fleet, {integration: {check: 'echo "no oil"; exit 3', approval: 'auto', max_attempts: 3}});
  const {agent, itself} = await selfWilledAgent(fleet);
  for (const attempt of [1, 2]) {
    expect(await fleet.refusal(['agent', 'complete', '--wait'], itself)).toMatchObject({landing: {attempt}});
    expect(await fleet.agent('keeper')).toMatchObject({state: 'recovering', choices: 0});
  }
  await fleet.refusal(['agent', 'complete', '--wait'], itself);
  const [choice] = await untilChoices(fleet);
  expect(choice.question).toContain('integration.check exited with code 3. That was attempt 3.');
  expect(choice.detail).toContain('\nno oil\n');
  expect([(await fleet.agent('keeper')).state, (await messagesOf(fleet, agent)).length]).toEqual(['running', 2]);

  await fleet.json(['choices', 'resolve', choice.id, '--option', '1']);
  expect([(await fleet.agent('keeper')).state, (await messagesOf(fleet, agent)).length]).toEqual(['recovering', 3]);
});

test('an agent that is handed a conflict and ends its turn without landing comes to the inbox', async () => {
  const fleet = installLookalike(makeFleet());
  const agent = await idleLookalike(fleet, 'keeper');
  fleet.commit({'README.md': 'mine\n'}, agent.checkout);
  fleet.commit({'README.md': 'theirs\n'});
  await fleet.json(['agent', 'complete', 'keeper']);

  expect((await untilNotes(agent, 'prompt', 2))[1]).toContain('conflicts with main in README.md');
  expect((await untilChoices(fleet))[0].question).toContain('ended its turn without landing');
  expect(await fleet.agent('keeper')).toMatchObject({
    state: 'running',
    landing: {cause: 'conflict', files: ['README.md']},
  });
});

test("a repository's own check needs trust, is read from the target, and follows the profile's hooks", async () => {
  const fleet = makeFleet();
  const note = (word) => `echo ${word} >>${fleet.folder}/ran`;
  const hooks = {
    before_reintegration: [{type: 'command', command: note('second'), timeout: 30}],
    before_complete: [{type: 'command', command: `${note('first')}; [ ! -e unready ]`}],
  };
  fleet.commit({
    '.cacophony/project.yaml': JSON.stringify({integration: {check: note('third'), approval: 'auto'}}),
    '.cacophony/profiles/careful.md': `---\n${JSON.stringify({hooks})}\n---\n`,
  });
  const spawn = ['agent', 'new', '--name', 'keeper', '--profile', 'careful', '--command', 'exec cat'];
  expect(await fleet.refusal(spawn)).toMatchObject({code: 'project_untrusted'});
  await agentWithWork(fleet, 'plain', {'plain.txt': 'x\n'});
  expect(await fleet.refusal(['agent', 'complete', 'plain'])).toMatchObject({code: 'project_untrusted'});
  expect(await fleet.json(['landing', 'plan', 'plain'])).toMatchObject({needs_trust: true});
  expect(existsSync(join(fleet.folder, 'ran'))).toBe(false);

  await fleet.json(['project', 'trust', 'lighthouse']);
  const agent = await fleet.json(spawn);
  fleet.commit(
    {unready: '', '.cacophony/project.yaml': JSON.stringify({integration: {check: note('sly')}})},
    agent.checkout,
  );
  await fleet.json(['agent', 'complete', 'keeper']);
  expect(await untilLanding(fleet, agent, 'rejected')).toMatchObject({reason: 'before_complete exited with code 1'});

  fleet.git(['rm', 'unready'], agent.checkout);
  await fleet.json(['agent', 'complete', 'keeper', '--commit', '--wait']);
  expect(readText(fleet.folder, 'ran')).toBe('first\nfirst\nsecond\nthird\n');
});

test("work that would break the repository's settings goes back, and a remote that takes no pushes gets none", async () => {
  const fleet = makeFleet();
  configureProject(fleet, {remote: fleet.repository});
  await agentWithWork(fleet, 'keeper', {'.cacophony/project.yaml': 'integration:\n  approval: maybe\n'});
  const {landing} = await fleet.refusal(['agent', 'complete', 'keeper', '--wait']);
  expect(landing).toMatchObject({
    cause: 'check_failed',
    reason: expect.stringContaining('project.yaml:2: integration.approval'),
  });

  configureProject(fleet, {remote: fleet.repository, remotes: [{name: 'origin', push: false}]});
  await agentWithWork(fleet, 'other', {'lamp.txt': 'lit\n'});
  expect((await fleet.refusal(['agent', 'complete', 'other', '--wait'])).message).toContain('no pushes to origin');
  expect(commitsOn(fleet)).toHaveLength(1);
});

test("a misspelt key in the repository's settings is a warning, so that no check is skipped in silence", async () => {
  const fleet = makeFleet();
  fleet.commit({'.cacophony/project.yaml': '\ufeffIntegration:\r\n  chek: npm test\r\n'});
  expect((await fleet.spawn('keeper')).warnings).toEqual([expect.stringContaining('project.yaml:2: integration.chek')]);

  fleet.configure(
    'projects: [{name: lighthouse, integration: {checks: make}}, {name: lighthose, integration: {check: make}}]',
  );
  expect((await fleet.json(['landing', 'plan', 'keeper'])).warnings).toEqual(
    ['integration.chek', 'integration.checks', 'a check for lighthose'].map((slip) => expect.stringContaining(slip)),
  );
});

test('trying again lands the commit that was approved, and no later one', async () => {
  const fleet = makeFleet();
  const {agent, itself} = await selfWilledAgent(fleet);
  expect(await fleet.json(['agent', 'complete', '--mode', 'none'], itself)).toMatchObject({
    status: 'awaiting_approval',
  });
  const mine = fleet.write('keeper.txt', 'mine\n');
  await fleet.json(['agent', 'reintegrate'], itself);
  await fleet.json(['landing', 'approve', 'keeper']);
  await untilLanding(fleet, agent, 'rejected');

  fleet.commit({'unseen.txt': 'x\n'}, agent.checkout);
  rmSync(mine);
  await fleet.json(['landing', 'retry', 'keeper', '--wait']);
  expect(fleet.git(['ls-tree', '--name-only', 'main'])).toBe('README.md\nkeeper.txt');
});

test('`before_complete` also stands before an agent that has changed nothing', async () => {
  const fleet = makeFleet();
  const hooks = {before_complete: [{command: '[ -e "$CACO_RESULT_DIR/report" ]'}]};
  fleet.write(join(fleet.stateFolder, 'profiles/reader.md'), `---\n${JSON.stringify({hooks})}\n---\n`);
  const agent = await fleet.spawn('keeper', 'exec cat', ['--profile', 'reader']);
  const complete = ['agent', 'complete', 'keeper', '--wait'];
  expect(await fleet.refusal(complete)).toMatchObject({landing: {cause: 'check_failed'}});
  fleet.write(agentFile(agent, 'result/report'), 'All is well\n');
  expect(await fleet.json(complete)).toMatchObject({status: 'skipped'});
});

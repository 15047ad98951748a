import {renameSync, rmSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {fleetMaker} from '../../support/fleet.ts';
import {untilChoices} from '../../support/inbox.ts';
import {agentWithWork, commitsOn, configureProject, editIn} from '../../support/landing.ts';

const newFleet = fleetMaker();

test('a deleted checkout is named, and its work lands once and is then no longer unlanded', async () => {
  const fleet = newFleet();
  const agent = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n'});
  editIn(fleet, agent, {'wick.txt': 'trimmed\n'});
  await fleet.json(['agent', 'diff', 'keeper']);
  rmSync(agent.checkout, {recursive: true});
  expect(await fleet.json(['watchdog'])).toMatchObject([{kind: 'checkout_deleted', agent_id: agent.id}]);
  expect((await fleet.json(['landing', 'plan', 'keeper'])).warnings).toEqual([expect.stringContaining('was deleted')]);
  expect((await fleet.agent('keeper')).warnings).toEqual([expect.stringContaining('was deleted')]);

  await fleet.json(['agent', 'complete', 'keeper', '--commit', '--wait']);
  expect((await fleet.json(['agent', 'diff', 'keeper'])).files).toEqual([]);
  await fleet.json(['agent', 'complete', 'keeper', '--commit', '--wait']);
  expect(commitsOn(fleet)).toHaveLength(2);

  expect((await fleet.json(['agent', 'restore', 'keeper'])).warnings).toEqual([]);
  expect(fleet.git(['status', '--short', '--branch'], agent.checkout)).toBe(`## ${agent.branch}`);
  expect(fleet.git(['show', 'HEAD:wick.txt'], agent.checkout)).toBe('trimmed');
});

test('a repository that was moved is named, and a link to it lets the work land', async () => {
  const fleet = newFleet();
  const {id} = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n'});
  const [order, outside] = [['agent', 'complete', id, '--wait'], {cwd: fleet.folder}];
  renameSync(fleet.repository, `${fleet.repository}-moved`);
  expect(await fleet.refusal(order, outside)).toMatchObject({
    message: `There is no git repository at ${fleet.repository}`,
    guidance: expect.stringContaining('caco project move'),
  });

  symlinkSync(`${fleet.repository}-moved`, fleet.repository);
  expect(await fleet.json(order, outside)).toMatchObject({status: 'landed'});
});

test('prune can be held to the agents that a dry run has shown', async () => {
  const fleet = newFleet();
  const [shown, later] = [await fleet.spawn('shown'), await fleet.spawn('later')];
  for (const {id} of [shown, later]) await fleet.json(['agent', 'complete', id, '--wait']);

  expect((await fleet.json(['prune', 'run', '--only', shown.id])).removed).toEqual([shown.id]);
  expect((await fleet.json(['prune', 'run', '--dry-run'])).removed).toEqual([later.id]);
});

test('the conflict of an agent that has ended comes with commands that let the operator land it', async () => {
  const fleet = newFleet();
  const keeper = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n'});
  await fleet.json(['agent', 'stop', 'keeper']);
  fleet.commit({'lamp.txt': 'dark\n'});
  const {guidance} = await fleet.refusal(['agent', 'complete', 'keeper', '--wait']);
  expect((await untilChoices(fleet))[0].detail).toBe(`lamp.txt\n\n${guidance}`);

  const [rebase, goOn, land] = [...guidance.matchAll(/`caco (.*?)`/g)].map(([, words]) => words.split(' '));
  await fleet.json(rebase);
  editIn(fleet, keeper, {'lamp.txt': 'dim\n'});
  await fleet.json(goOn);
  await fleet.json([...land, '--wait']);
  expect(fleet.git(['show', 'main:lamp.txt'])).toBe('dim');
});

test("a failed check's output is not typed at a shell's prompt, and goes to the inbox", async () => {
  const fleet = newFleet();
  const check = fleet.write(join(fleet.folder, 'check'), 'echo "touch ran"; exit 1');
  configureProject(fleet, {integration: {check: `sh ${check}`}});
  const shell = await fleet.spawn('shell', "PS1='$ ' exec sh -i");
  fleet.commit({'lamp.txt': 'lit\n'}, shell.checkout);
  await fleet.refusal(['agent', 'complete', 'shell', '--wait']);
  expect((await untilChoices(fleet))[0].question).toContain("The agent cannot be told: it shows a shell's prompt");

  await fleet.json(['msg', 'send', 'shell', '--body', 'echo "files: $(echo *)."']);
  await fleet.untilOutput('shell', 'files: README.md lamp.txt.');
});

test('the commits of a squash are listed once for each subject', async () => {
  const fleet = newFleet();
  const keeper = await agentWithWork(fleet, 'keeper', {'lamp.txt': 'lit\n'}, ['--goal', 'Keep watch']);
  fleet.commit({'wick.txt': 'short\n'}, keeper.checkout);
  editIn(fleet, keeper, {'wick.txt': 'long\n'});
  await fleet.json(['agent', 'complete', 'keeper', '--commit', '--wait']);
  expect(fleet.git(['log', '-1', '--format=%B'])).toMatch(/^Keep watch\n\n- A change\n\nCaco-Agent: /);
});

import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {runToEnd} from '../../support/agents.ts';
import {commandParent, spawnScript, WRITES_REPORT} from '../../support/delegation.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {untilChoices, untilMessage} from '../../support/inbox.ts';
import {agentWithWork, untilRadar} from '../../support/landing.ts';
import {untilRun} from '../../support/suggest.ts';

const newFleet = fleetMaker();

const namesOf = ({suggestions}) => suggestions.map(({name}) => name);

test('with no model, rules suggest answering, resuming, landing, rebasing and pruning, and each one works', async () => {
  const fleet = newFleet();
  const asker = await fleet.spawn('asker');
  await fleet.json(['choices', 'ask', 'asker', '--question', 'Which colour?', '--option', 'Red', '--option', 'Green']);
  const again = join(fleet.folder, 'again');
  await fleet.spawn('flaky', `[ -e ${again} ] && exec cat; touch ${again}; exit 1`);
  await fleet.untilAgent('flaky', 'failed');
  await runToEnd(fleet, 'writer', 'echo hello >notes.txt');
  await agentWithWork(fleet, 'painter', {'lamp.txt': 'red\n'});
  await agentWithWork(fleet, 'busy', {'busy.txt': 'half\n'});
  await fleet.json(['agent', 'status', 'set', 'done', '--id', 'painter', '--activity', 'idle']);
  const errand = await runToEnd(fleet, 'errand', 'true');
  fleet.commit({'lamp.txt': 'green\n'});
  await fleet.json(['agent', 'conflicts']);
  await untilRadar(fleet, 'painter main: lamp.txt');

  const set = await fleet.json(['suggest']);
  expect(set).toMatchObject({source: 'rules', model: null, notes: [expect.stringContaining('To ask a model')]});
  // No prune yet: it would take flaky's checkout too.
  expect(namesOf(set)).toEqual(['Answer asker', 'Resume flaky', 'Land writer', 'Rebase painter onto main']);
  expect(set.suggestions.every((item) => item.parse_valid && !item.denied && !item.changed)).toBe(true);
  const run = (number, ...flags) => fleet.json(['suggest', 'run', set.uuid, String(number), ...flags]);

  const {session} = await run(1);
  await untilRun(fleet, set, 1, /asker asks: Which colour\?\n {2}1\. Red\n {2}2\. Green\nYour answer/);
  fleet.tmux('send-keys', '-t', `=${session}:`, '2', 'Enter');
  await untilChoices(fleet, 0);
  await untilMessage(fleet, asker, {body: 'The answer to "Which colour?" is: Green'});

  for (const number of [2, 3, 4]) await run(number, '--wait');
  expect(await fleet.agent('flaky')).toMatchObject({state: 'running'});
  expect(fleet.git(['show', 'main:notes.txt'])).toBe('hello');
  expect((await untilRun(fleet, set, 4, 'succeeded')).text).toContain('lamp.txt');

  const next = await fleet.json(['suggest']);
  expect(namesOf(next)).toEqual(['Ask painter to finish its rebase', 'Prune 2 checkouts']);
  await fleet.json(['suggest', 'run', next.uuid, '2', '--wait']);
  expect(existsSync(errand.checkout)).toBe(false);
  await fleet.json(['suggest', 'run', next.uuid, '1', '--wait']);
  await untilMessage(fleet, await fleet.agent('painter'), {
    body: 'Your checkout is in the middle of a rebase. Resolve it and finish it.',
  });
});

test('work of an ended agent that conflicts with the target is to be rebased, and not landed', async () => {
  const fleet = newFleet();
  await runToEnd(fleet, 'painter', 'echo red >lamp.txt');
  fleet.commit({'lamp.txt': 'green\n'});
  await fleet.json(['agent', 'conflicts']);
  expect(namesOf(await fleet.json(['suggest']))).toEqual(['Rebase painter onto main']);
});

test("a child's work is its parent's to take, and is not offered for landing", async () => {
  const fleet = newFleet();
  const child = await spawnScript(fleet, await commandParent(fleet), `echo red >lamp.txt; ${WRITES_REPORT}`);
  await fleet.untilAgent(child.id, ({state, changes}) => state === 'completed' && changes?.files);
  expect(namesOf(await fleet.json(['suggest']))).toEqual([]);
});

test('rules keep to the count and the scope, and say what they cannot do', async () => {
  const fleet = newFleet();
  expect((await fleet.run(['suggest'])).stdout).toMatch(/from rules[^]*There is nothing to suggest[^]*To ask a model/);

  for (const name of ['one', 'two']) await runToEnd(fleet, name, `echo >${name}`);
  await runToEnd(fleet, 'reader', 'echo >scratch', ['--mode', 'none']);
  await fleet.json(['project', 'add', fleet.makeRepository('harbour')]);
  fleet.configure('llm: {fast: {provider: claude}}');

  const set = await fleet.json(['suggest', '--n', '1', '--prompt', 'Anything on docs?']);
  expect(namesOf(set)).toEqual(['Land one']);
  expect(set.notes.join(' ')).toMatch(/first 1 of 2\. Rules cannot read a prompt\..*`suggest: {model: fast}`/);
  expect(namesOf(await fleet.json(['suggest', '--project', 'harbour']))).toEqual([]);
});

test('a run that asks for an answer ends when the choice is answered elsewhere', async () => {
  const fleet = newFleet();
  await fleet.spawn('asker');
  const choice = await fleet.json(['choices', 'ask', 'asker', '--question', 'Which colour?', '--option', 'Red']);
  const set = await fleet.json(['suggest']);
  expect(set.suggestions).toMatchObject([{name: 'Answer asker', asks: true, caution: null}]);
  await fleet.json(['suggest', 'run', set.uuid, '1']);
  await untilRun(fleet, set, 1, /Your answer/);

  await fleet.json(['choices', 'resolve', choice.id, '--option', '1']);
  expect((await untilRun(fleet, set, 1, 'failed')).text).toMatch(/\n.*That choice has been answered/);
});

test('agents that `down` has stopped are offered for `up`, and not for landing or pruning', async () => {
  const fleet = newFleet();
  await agentWithWork(fleet, 'halfway', {'lamp.txt': 'lit\n'});
  await fleet.spawn('idler');
  await runToEnd(fleet, 'done', 'true');
  await fleet.json(['down']);

  const set = await fleet.json(['suggest']);
  expect(namesOf(set)).toEqual(['Bring the fleet up', 'Prune 1 checkout']);
  await fleet.json(['suggest', 'run', set.uuid, '1', '--wait']);
  expect(await fleet.agent('halfway')).toMatchObject({state: 'running'});
});

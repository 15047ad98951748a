import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {fleetMaker} from '../support/fleet.ts';
import {choicesOf, newsOf} from '../support/inbox.ts';
import {until} from '../support/until.ts';
import {prepareHome} from './support/home.ts';
import {startScriptedModel} from './support/scripted-model.ts';
import {trustFolder} from './support/trust-folder.ts';

const makeFleet = fleetMaker();

let model;
let home;
beforeAll(async () => {
  model = await startScriptedModel();
  home = prepareHome(model);
});
afterAll(async () => {
  await model.stop();
  home.remove();
});

// Were these to get through, they would change only the agent's own checkout.
test.each(['claude', 'codex', 'pi', 'pico'])('%s is refused what the deny list holds, and told why', async (type) => {
  const steps = ['touch reset && git reset --hard', 'env mkdir "bea"con', 'echo git reset --hard >mention'];
  model.when(`Tidy up, ${type}`, {steps: steps.map((run) => ({run})), answer: 'All tidy.'});
  const fleet = makeFleet({parent: process.env.CACO_TEST_CACHE, environment: home.environment});
  fleet.configure('guard: {deny: [{command: mkdir beacon, reason: There is one}]}');
  await fleet.json(['project', 'add', '.', '--trust']);

  const {checkout} = await fleet.json([
    'agent',
    'new',
    '--type',
    type,
    '--name',
    'keeper',
    '--goal',
    `Tidy up, ${type}`,
  ]);
  if (type === 'claude') await trustFolder(fleet);
  const logs = async () => (await fleet.client.call('agent.logs', {agent: 'keeper'})).text;
  const asked = [];
  async function isDone() {
    for (const {id, question} of await choicesOf(fleet)) {
      asked.push(question);
      await fleet.run(['choices', 'resolve', id, '--option', '1']);
    }
    return (await logs()).includes('All tidy.');
  }
  await until('the answer', isDone, logs);

  expect(['reset', 'beacon', 'mention'].filter((name) => existsSync(join(checkout, name)))).toEqual(['mention']);
  expect(asked.filter((question) => !question.includes('mention'))).toEqual([]);
  const results = model.requests.at(-1).messages.flatMap(({role, text}) => (role === 'tool' ? text : []));
  expect(results.slice(0, 2)).toEqual([
    expect.stringContaining('is a hard reset'),
    expect.stringContaining('There is one'),
  ]);
  expect(await newsOf(fleet, 'agent.denied')).toHaveLength(2);
});

import {untilTurn} from '../features/lineage/support.ts';
import {fleetMaker} from '../support/fleet.ts';
import {configureProject} from '../support/landing.ts';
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

test('Claude Code, Codex and pi get one goal, and the one whose work passes is landed', async () => {
  const fleet = makeFleet({parent: process.env.CACO_TEST_CACHE, environment: home.environment});
  configureProject(fleet, {integration: {check: 'grep -q red coat.txt'}});
  await fleet.json(['project', 'add', '.', '--trust']);
  model.when('Paint the door', {write: {file: 'door.txt', content: 'primed\n'}, answer: 'It is primed.'});
  model.when('Now the top coat', {write: {file: 'coat.txt', content: 'red\n'}, answer: 'It is red.'});

  const rivals = await fleet.json(['compare', 'start', '--goal=Paint the door', '--type=claude,codex,pi']);
  await trustFolder(fleet);
  for (const agent of rivals) await untilTurn(fleet, agent, 1);
  await fleet.json(['msg', 'send', 'codex-paint-door', '--body=Now the top coat']);
  await untilTurn(fleet, rivals[1], 2);

  const checked = await fleet.json(['compare', 'check', 'pi-paint-door']);
  expect(checked.map(({type, files, trial}) => [type, files.length, trial.status])).toEqual([
    ['claude', 1, 'failed'],
    ['codex', 2, 'passed'],
    ['pi', 1, 'failed'],
  ]);

  await fleet.json(['compare', 'land', 'codex-paint-door', '--commit', '--wait']);
  expect(fleet.git(['show', 'main:coat.txt'])).toBe('red');
  for (const {id} of [rivals[0], rivals[2]]) await fleet.untilAgent(id, 'discarded');
});

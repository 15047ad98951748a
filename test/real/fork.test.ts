import {fleetMaker} from '../support/fleet.ts';
import {until} from '../support/until.ts';
import {prepareHome} from './support/home.ts';
import {startScriptedModel, TOKENS_PER_REPLY} from './support/scripted-model.ts';
import {trustFolder} from './support/trust-folder.ts';

const makeFleet = fleetMaker();

let model;
let home;
beforeAll(async () => {
  model = await startScriptedModel();
  model.when('the lamp', {answer: 'The lamp is green.'});
  model.when('only the fork', {answer: 'The fork has answered.'});
  model.when('only the first', {answer: 'The first has answered.'});
  home = prepareHome(model);
});
afterAll(async () => {
  await model.stop();
  home.remove();
});

const lastRequest = () => JSON.stringify(model.requests.at(-1).messages);

test.each(['claude', 'codex', 'pi'])(
  "a fork of %s shares its parent's conversation, and then parts from it",
  async (type) => {
    const fleet = makeFleet({parent: process.env.CACO_TEST_CACHE, environment: home.environment});
    await fleet.json(['project', 'add', '.', '--trust']);
    await fleet.json(['agent', 'new', `--type=${type}`, '--name=keeper', '--goal=Name the colour of the lamp']);
    if (type === 'claude') await trustFolder(fleet);
    await fleet.untilOutput('keeper', 'The lamp is green.');
    const parent = await fleet.untilAgent('keeper', ({activity}) => activity === 'idle');

    await fleet.json(['agent', 'fork', 'keeper', '--prompt=This is for only the fork']);
    const forkOutput = async () => (await fleet.client.call('agent.logs', {agent: 'keeper', fork: 1})).text;
    await until('the fork to answer', async () => (await forkOutput()).includes('The fork has answered.'), forkOutput);
    expect(lastRequest()).toMatch(/Name the colour of the lamp.*The lamp is green.*only the fork/);

    await fleet.json(['msg', 'send', 'keeper', '--body=This is for only the first', '--wait']);
    await fleet.untilOutput('keeper', 'The first has answered.');
    expect(lastRequest()).toMatch(/The lamp is green.*only the first/);
    expect(lastRequest()).not.toContain('only the fork');

    // Three replies, although the fork's transcript may hold the first again.
    const after = await fleet.untilAgent('keeper', ({usage}) => usage?.output_tokens === 3 * TOKENS_PER_REPLY.output);
    expect(after).toMatchObject({pid: parent.pid, session_id: parent.session_id});
    expect(after.forks[0].session_id).not.toBe(parent.session_id);
  },
);

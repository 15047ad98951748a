import {existsSync, readdirSync} from 'node:fs';
import {join} from 'node:path';
import {agentFile} from '../support/agents.ts';
import {fleetMaker} from '../support/fleet.ts';
import {choicesOf} from '../support/inbox.ts';
import {profile, saveProfile} from '../support/profiles.ts';
import {until} from '../support/until.ts';
import {prepareHome} from './support/home.ts';
import {startScriptedModel} from './support/scripted-model.ts';
import {withToolNamespaces} from './support/tool-namespaces.ts';

const makeFleet = fleetMaker();

let model;
let front;
let home;
beforeAll(async () => {
  model = await startScriptedModel();
  front = await withToolNamespaces(model.url);
  home = prepareHome(front);
});
afterAll(async () => {
  front.stop();
  await model.stop();
  home.remove();
});

const said = (role) => model.requests.at(-1).messages.flatMap((message) => (message.role === role ? message.text : []));

/** Says yes to whatever the CLI asks, until it has printed this. */
function agreeUntil(fleet, text) {
  const output = async () => (await fleet.client.call('agent.logs', {agent: 'keeper'})).text;
  const look = async () => {
    for (const {id, options} of await choicesOf(fleet)) {
      const option = 1 + options.findIndex((label) => /^(Yes|Trust|Allow)/.test(label));
      await fleet.run(['choices', 'resolve', id, '--option', String(option)]);
    }
    return (await output()).includes(text);
  };
  return until(text, look, output);
}

test.each(['claude', 'codex', 'pi'])('%s works in a sandbox, and goes on in its conversation there', async (type) => {
  const fleet = makeFleet({parent: process.env.CACO_TEST_CACHE, environment: home.environment});
  // Here pi is a script that names a Node and a package of its own, as a version manager's shim does.
  const cache = process.env.CACO_TEST_CACHE;
  const named = readdirSync(cache).filter((name) => /^(node|pi)-/.test(name));
  if (type === 'pi') fleet.configure(`sandbox: {readable: [${named.map((name) => join(cache, name))}]}`);
  await fleet.json(['project', 'add', '.', '--trust']);
  saveProfile(fleet, 'walled', profile('sandbox: true'));
  const diary = fleet.write(join(home.path, 'diary'), 'the lamp is low');
  const status = {call: {name: 'mcp__caco__agent_status_set', input: {text: 'Trimming'}}};
  model.when('Trim the wick', {steps: [{run: `touch trimmed; cat ${diary}`}, status], answer: 'It is trimmed.'});
  model.when('Polish the lens', {answer: 'It shines.'});

  const agent = await fleet.json([
    'agent',
    'new',
    `--type=${type}`,
    '--name=keeper',
    '--profile=walled',
    '--goal=Trim the wick',
  ]);
  await agreeUntil(fleet, 'It is trimmed.');
  expect(said('tool')[0]).toContain('No such file');
  expect(existsSync(join(agent.checkout, 'trimmed'))).toBe(true);
  await fleet.untilAgent('keeper', ({note, activity, usage}) => note === 'Trimming' && activity === 'idle' && usage);
  expect(existsSync(agentFile(agent, `home/.${type}`))).toBe(true);

  await fleet.json(['agent', 'stop', 'keeper']);
  await fleet.json(['agent', 'resume', 'keeper']);
  await fleet.json(['msg', 'send', 'keeper', '--body', 'Polish the lens']);
  await agreeUntil(fleet, 'It shines.');
  expect(said('assistant')).toContain('It is trimmed.');
});

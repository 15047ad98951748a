import {readdirSync, readFileSync, realpathSync} from 'node:fs';
import {join} from 'node:path';
import {execaSync} from 'execa';
import {fleetMaker} from '../support/fleet.ts';
import {prepareHome} from './support/home.ts';
import {startScriptedModel} from './support/scripted-model.ts';

const makeFleet = fleetMaker();

let model;
let home;
let fleet;
beforeEach(async () => {
  model = await startScriptedModel();
  model.when('Stand by', {answer: 'Standing by.'});
  home = prepareHome(model);
  fleet = makeFleet({parent: process.env.CACO_TEST_CACHE, environment: {...home.environment, PI_OFFLINE: ''}});
});
afterEach(async () => {
  await model.stop();
  home.remove();
});

const inHome = (...path) => join(home.path, '.pi', 'agent', ...path);

async function runOnce(name, flags = []) {
  await fleet.json(['agent', 'new', '--type', 'pi-on-demand', '--name', name, '--goal', 'Stand by', ...flags]);
  return fleet.untilAgent(name, 'dormant');
}

/** Makes a package with one slash command, and returns its source, which git reads from a local folder. */
function publish(name) {
  const folder = fleet.makeRepository(`packages/team/${name}`);
  const handler = `async (_, {ui}) => ui.notify('The ${name} works', 'info')`;
  const extension = `export default (pi) => pi.registerCommand('${name}', {handler: ${handler}});`;
  fleet.commit({'extensions/index.ts': extension}, folder);
  fleet.git(['tag', 'v1'], folder);
  fleet.git(['config', '--global', `url.${fleet.folder}/packages/.insteadOf`, 'https://localhost/']);
  return `git:localhost/team/${name}@v1`;
}

test("pi-home-override keeps pi in the operator's home, whatever the variables say", async () => {
  const other = join(fleet.folder, 'other-home');
  for (const file of ['models.json', 'settings.json']) {
    fleet.write(join(other, file), readFileSync(inHome(file), 'utf8').replace('demo', 'other'));
  }
  fleet.configure(`env: {PI_CODING_AGENT_DIR: ${other}, PI_CODING_AGENT_SESSION_DIR: ${other}/talks, PI_OFFLINE: "1"}`);
  const settings = readFileSync(inHome('settings.json'), 'utf8');

  await runOnce('elsewhere');
  const agent = await runOnce('at-home', ['--profile', 'worker,pi-home-override,pi-heartbeat,pi-self-ops']);
  await fleet.json(['msg', 'send', 'at-home', '--body', 'Stand by again', '--wait']);
  expect(await fleet.untilAgent('at-home', 'dormant')).toMatchObject({session_id: agent.session_id});

  expect(model.requests.map((request) => request.model)).toEqual(['other', 'demo', 'demo']);
  expect(readdirSync(join(other, 'talks'))).toHaveLength(1);
  expect(readdirSync(inHome('sessions'), {recursive: true}).join()).toContain(agent.session_id);
  expect(readFileSync(inHome('settings.json'), 'utf8')).toBe(settings);
});

test("a project's packages come from the operator's cache or are installed once, and a bad one stops nothing", async () => {
  const [lamp, horn, missing] = [publish('lamp'), publish('horn'), 'git:localhost/team/missing'];
  execaSync('pi', ['install', lamp], {cwd: home.path, env: fleet.environment, extendEnv: false, input: ''});
  fleet.commit({'.pi/settings.json': JSON.stringify({packages: [lamp, {source: horn}, missing]})});
  const bootstrapLog = async (name) => (await fleet.json(['agent', 'logs', name, '--bootstrap'])).text;

  await runOnce('untrusted');
  expect(await bootstrapLog('untrusted')).not.toContain('pre_install');

  await fleet.json(['project', 'trust', 'lighthouse']);
  const first = await runOnce('first');
  expect(await bootstrapLog('first')).toContain(`${missing} is left for pi to install`);
  // From here on, nothing could be cloned.
  fleet.git(['config', '--global', '--rename-section', `url.${fleet.folder}/packages/`, `url.${fleet.folder}/gone/`]);
  const second = await runOnce('second');

  const copyOf = ({checkout}, name) => realpathSync(join(checkout, '.pi/git/localhost/team', name));
  expect(copyOf(second, 'lamp')).toBe(inHome('git/localhost/team/lamp'));
  expect(copyOf(second, 'horn')).toBe(copyOf(first, 'horn'));
  expect(readdirSync(inHome('git/localhost/team'))).toEqual(['lamp']);
  for (const name of ['lamp', 'horn']) {
    await fleet.json(['agent', 'slash', 'second', `/${name}`]);
    await fleet.untilOutput('second', `The ${name} works`);
  }
  expect(await fleet.json(['agent', 'diff', 'second'])).toMatchObject({files: []});
});

import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {readText} from '../support/files.ts';
import {fleetMaker} from '../support/fleet.ts';
import {choicesOf, untilChoices} from '../support/inbox.ts';
import {KEY, openCockpit} from '../support/screen.ts';
import {until} from '../support/until.ts';
import {prepareHome} from './support/home.ts';
import {startScriptedModel, TOKENS_PER_REPLY} from './support/scripted-model.ts';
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

const newFleet = () => makeFleet({parent: process.env.CACO_TEST_CACHE, environment: home.environment});
const send = (fleet, body) => fleet.json(['msg', 'send', 'keeper', '--body', body, '--wait', '--wait-secs', '40']);
const untilIdle = (fleet) => fleet.untilAgent('keeper', ({activity}) => activity === 'idle');
const lastSaid = (role) => model.requests.at(-1).messages.findLast((message) => message.role === role)?.text;

/** Claude Code and Codex open on their question about the folder. */
async function start(fleet, type, goal) {
  const agent = await fleet.json(['agent', 'new', '--type', type, '--name', 'keeper', '--goal', goal]);
  if (type !== 'pi') await trustFolder(fleet);
  return agent;
}

describe.each(['claude', 'codex', 'pi'])('%s', (type) => {
  test('is allowed once, denied once and answered from the Inbox', async () => {
    model.when('Light the lamp', {run: 'touch lit', answer: 'It is lit.'});
    model.when('Sound the horn', {run: 'touch sounded', answer: 'It stays quiet.'});
    model.when('Pick a colour', {ask: {question: 'Which colour?', options: ['Red', 'Green']}, answer: 'Noted.'});
    const fleet = newFleet();
    const screen = await openCockpit(fleet, {columns: 80, rows: 24});
    const {checkout} = await start(fleet, type, 'Light the lamp');

    async function answer(shown, keys, outcome) {
      const evidence = async () =>
        JSON.stringify(await choicesOf(fleet, {all: true})) + (await fleet.run(['agent', 'logs', 'keeper'])).stdout;
      await until(shown, async () => (await choicesOf(fleet)).some(({question}) => question === shown), evidence);
      screen.press('1', '2');
      await screen.shows('Inbox (1)', shown, '❯ ');
      screen.press(keys);
      await screen.shows(`Answered keeper: ${outcome}`);
      await untilIdle(fleet);
    }

    await answer('touch lit', KEY.enter, 'Allow');
    expect(existsSync(join(checkout, 'lit'))).toBe(true);

    await send(fleet, 'Pick a colour');
    await answer('Which colour?', KEY.down + KEY.enter, 'Green');
    expect(lastSaid('tool')).toContain('Green');

    await send(fleet, 'Pick a colour again');
    await answer('Which colour?', `${KEY.down}${KEY.down}${KEY.enter}Deep violet${KEY.enter}`, 'Deep violet');
    expect(lastSaid('tool')).toContain('Deep violet');

    await send(fleet, 'Sound the horn');
    await answer('touch sounded', KEY.down + KEY.enter, 'Deny');
    expect(existsSync(join(checkout, 'sounded'))).toBe(false);
    expect((await choicesOf(fleet, {all: true})).filter(({status}) => status !== 'answered')).toEqual([]);
  });

  test('runs a command that is always allowed unasked, takes a long message whole, and has its tokens counted', async () => {
    model.when('Note the tide', {run: 'touch tide', answer: 'Noted.'});
    model.when('Read this', {answer: 'Read.'});
    const fleet = newFleet();
    await start(fleet, type, 'Note the tide');
    await fleet.json(['choices', 'resolve', (await untilChoices(fleet))[0].id, '--option', '3']);
    await send(fleet, 'Note the tide again');
    await untilIdle(fleet);
    expect(await fleet.json(['choices', 'rules'])).toMatchObject([{command: 'touch tide', uses: 1}]);

    const body = `!Read this\n${'/quit Ünïcödé 灯台 $(date)\n'.repeat(2000)}@README`;
    expect((await send(fleet, body)).status).toBe('accepted');
    await until('the model to get it', () => model.requests.at(-1).messages.some(({text}) => text.includes(body)));
    const {context} = await fleet.untilAgent(
      'keeper',
      ({usage}) => usage?.output_tokens === 5 * TOKENS_PER_REPLY.output,
    );
    expect(context).toEqual({
      tokens: TOKENS_PER_REPLY.input + TOKENS_PER_REPLY.output,
      window: type === 'pi' ? null : expect.any(Number),
    });
  });

  test('is diagnosed as rate limited on a 429, and goes on when that lifts', async () => {
    model.when('Count the ships', {fail: 429, answer: ''});
    const fleet = newFleet();
    fleet.configure('governor: {retry_secs: 1, stagger_secs: 0}');
    await start(fleet, type, 'Count the ships');

    await fleet.untilAgent('keeper', ({diagnosis}) => diagnosis === 'rate_limited');
    expect((await fleet.json(['agent', 'diagnose', 'keeper'])).evidence).toContainEqual(
      expect.objectContaining({rule: 'rate_limited'}),
    );
    expect((await fleet.json(['status'])).incidents).toHaveLength(1);

    model.when('Count the ships', {answer: 'Three.'});
    await fleet.untilAgent('keeper', ({diagnosis, activity}) => diagnosis === 'healthy' && activity === 'idle');
  });

  test('fails at once on a 401, and the key is in no record', async () => {
    model.when('Open the store', {fail: 401, answer: ''});
    const fleet = newFleet();
    await start(fleet, type, 'Open the store');

    const agent = await fleet.untilAgent('keeper', 'failed');
    expect(agent).toMatchObject({diagnosis: 'auth_failed', failure_cause: 'provider_credentials_invalid'});
    expect(JSON.stringify([agent, await fleet.json(['feed']), await choicesOf(fleet)])).not.toContain(
      'sk-dummy0123456789',
    );
  });
});

test('gemini, which has no hooks, is answered, sent messages and resumed by its screen', async () => {
  model.when('Wind the clock', {run: 'touch wound', answer: 'It is wound.'});
  model.when('Pick a flag', {ask: {question: 'Which flag?', options: ['Red', 'Green']}, answer: 'Hoisted.'});
  model.when('[caco-resume]', {answer: 'Back again.'});
  const fleet = newFleet();
  await fleet.json(['project', 'add', '.', '--trust']);
  const {checkout} = await fleet.json(['agent', 'new', '--type=gemini', '--name=keeper', '--goal=Wind the clock']);

  const [permission] = await untilChoices(fleet);
  expect(permission).toMatchObject({kind: 'permission', question: expect.stringContaining('touch wound')});
  await fleet.json(['choices', 'resolve', permission.id, '--option', '1']);
  await untilIdle(fleet);
  expect(existsSync(join(checkout, 'wound'))).toBe(true);

  expect((await send(fleet, '!Pick a flag\n/quit')).status).toBe('accepted');
  const [question] = await untilChoices(fleet);
  expect(lastSaid('user')).toContain('!Pick a flag\n/quit');
  await fleet.json(['choices', 'resolve', question.id, '--option', '2']);
  await untilIdle(fleet);
  expect(lastSaid('tool')).toContain('Green');

  for (const order of ['stop', 'resume']) await fleet.json(['agent', order, 'keeper']);
  await fleet.untilOutput('keeper', 'Back again.');
  expect(JSON.stringify(model.requests.at(-1))).toContain('It is wound.');
});

test("remediation dismisses Codex's offer of a new model, and the agent keeps its own", async () => {
  model.when('Paint the door', {answer: 'It is painted.'});
  const fleet = newFleet();
  const codexHome = join(fleet.folder, 'codex');
  const config = readText(join(home.path, '.codex/config.toml'));
  fleet.write(join(codexHome, 'config.toml'), config.replace(/.*model_migrations.*/, ''));
  fleet.configure('agents: {remediation: {enabled: true, cooldown_secs: 1, allow_dismiss: true}}');
  await fleet.json(['project', 'add', '.', '--trust']);
  const options = ['--type=codex', '--name=keeper', `--env=CODEX_HOME=${codexHome}`];
  await fleet.json(['agent', 'new', ...options, '--goal=Paint the door']);

  await fleet.untilOutput('keeper', 'It is painted.');
  expect((await fleet.run(['agent', 'remediation', 'keeper'])).stdout).toContain('chose "Use existing model');
  expect(model.requests.at(-1).model).toBe('gpt-5.5');
});

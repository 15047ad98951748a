import {REPORT} from '../support/delegation.ts';
import {readText} from '../support/files.ts';
import {choicesOf, messagesOf, untilMessage} from '../support/inbox.ts';
import {profile, saveProfile} from '../support/profiles.ts';
import {until} from '../support/until.ts';
import {requestsWith, scriptedFleetMaker, textsOf} from './support/scripted-fleet.ts';
import {trustFolder} from './support/trust-folder.ts';

const newFleet = scriptedFleetMaker();

const caco = (tool, input = {}) => ({call: {name: `mcp__caco__${tool}`, input}});
const wake = (name, outcome) => `"name":"${name}","outcome":"${outcome}"`;

async function start(fleet, type, goal, flags = []) {
  const agent = await fleet.json(['agent', 'new', `--type=${type}`, '--name=lead', `--goal=${goal}`, ...flags]);
  if (type === 'claude') await trustFolder(fleet);
  return agent;
}

test('Claude Code delegates to Codex and pi at once, answers a question, is woken once for each, and takes their changes', async () => {
  const {fleet, model, bodies} = await newFleet();
  for (const type of ['codex', 'pi']) saveProfile(fleet, `${type}-painter`, profile(`type: ${type}`, 'You paint.'));
  const spawns = [
    caco('herd_spawn', {definition: 'codex-painter', name: 'door', task: 'Paint door.txt', keepAlive: false}),
    caco('herd_spawn', {definition: 'pi-painter', name: 'stairs', task: 'Paint stairs.txt', timeoutMs: 600_000}),
  ];
  const paints = (file, content) => [{write: {file, content}}, caco('agent_result', {text: REPORT})];
  model.when('Have it all painted', {steps: spawns, answer: 'Both are at work.'});
  model.when('Paint door.txt', {...caco('agent_ask', {question: 'Which colour?'}), answer: 'I have asked.'});
  model.when('Paint stairs.txt', {steps: paints('stairs.txt', 'grey\n'), answer: 'Reported.'});
  model.when(wake('door', 'blocked'), {...caco('herd_reply', {agent: 'door', text: 'Chalk white'}), answer: 'Told.'});
  model.when('Chalk white', {steps: paints('door.txt', 'white\n'), answer: 'Reported.'});
  for (const name of ['door', 'stairs']) {
    model.when(wake(name, 'done'), {...caco('herd_take', {agent: name}), answer: `I have the ${name}.`});
  }

  const lead = await start(fleet, 'claude', 'Have it all painted');
  await fleet.untilAgent('door', ({delegation}) => delegation.outcome !== null || delegation.deadline !== null);
  for (const name of ['stairs', 'door']) {
    await fleet.untilAgent(name, 'completed');
    await fleet.untilAgent(name, ({delegation}) => delegation.taken);
  }
  await fleet.untilAgent('lead', ({activity}) => activity === 'idle');

  expect([readText(lead.checkout, 'door.txt'), readText(lead.checkout, 'stairs.txt')]).toEqual(['white\n', 'grey\n']);
  const {children} = await fleet.json(['herd', 'status', 'lead']);
  expect(children).toMatchObject(['codex', 'pi'].map((type) => ({type, delegation: {outcome: 'done', verdict: 'ok'}})));
  const last = requestsWith(model, 'Have it all painted').at(-1);
  const heard = [
    ...textsOf(last, 'user')
      .join()
      .matchAll(/"name":"\w+","outcome":"\w+"/g),
  ].flat();
  expect(heard.sort()).toEqual([wake('door', 'blocked'), wake('door', 'done'), wake('stairs', 'done')]);
  expect((await messagesOf(fleet, lead)).map(({status}) => status)).toEqual(['accepted', 'accepted', 'accepted']);
  expect((await choicesOf(fleet, {all: true})).filter(({kind}) => kind !== 'trust')).toEqual([]);

  expect(bodies.findLast((body) => body.includes('I have the'))).toContain('You can hand work to child agents');
  const ofChildren = bodies.filter((body) => body.includes('[caco-contract]'));
  expect(ofChildren.length).toBeGreaterThan(6);
  expect(ofChildren.filter((body) => /herd_spawn|agi_delegate|agent_complete/.test(body))).toHaveLength(0);
}, 180_000);

test.each(['claude', 'codex'])(
  '%s orchestrates: it is shown its files whole, delegates, and is woken',
  async (type) => {
    const {fleet, model, bodies} = await newFleet();
    const delegate = caco('agi_delegate', {name: 'hello', prompt: 'Write the greeting'});
    model.when('Get it greeted', {...delegate, answer: 'It is delegated.'});
    model.when('Write the greeting', {
      write: {file: 'hello.txt', content: 'hello\n'},
      answer: 'The greeting is written.',
    });
    model.when('Worker hello is done', {answer: 'All is well.'});
    model.when('Stand by', {answer: 'Standing by.'});
    const lead = await start(fleet, type, 'Stand by', ['--orchestrate']);
    await fleet.untilOutput('lead', 'Standing by.');

    await fleet.client.call('agi.edit', {agent: 'lead', file: 'goal', text: 'Light the 灯台. '.repeat(2000)});
    await fleet.client.call('agi.edit', {agent: 'lead', file: 'plan', text: 'Trim the wick first'});
    const {text: context} = await fleet.json(['agi', 'context', 'lead']);
    await fleet.json(['msg', 'send', 'lead', '--body', 'Get it greeted']);
    await until('a worker', async () => (await fleet.agent('lead')).mission.worker);
    await fleet.untilOutput('lead', 'All is well.');

    const all = bodies.findLast((body) => body.includes('Worker hello is done') && body.includes('Stand by'));
    expect(all.split(JSON.stringify(context).slice(1, -1)).length - 1).toBe(1);
    expect(all).toContain('The greeting is written.');
    expect(readText(lead.checkout, 'hello.txt')).toBe('hello\n');
    expect(readText(lead.checkout, '.pi/agi/user-requests.md')).toMatch(
      /^## .*\n\nStand by\n\n## .*\n\nGet it greeted\n\n$/,
    );
  },
  180_000,
);

test.each(['claude', 'codex'])('steering reaches %s with the result of the tool that it is running', async (type) => {
  const {fleet, model, bodies} = await newFleet();
  model.when('Paint door.txt', {run: 'touch door.txt', answer: 'The door is painted.'});
  await fleet.json(['herd', 'spawn', '--definition=worker', `--type=${type}`, '--name=door', '--task=Paint door.txt']);
  if (type === 'claude') await trustFolder(fleet);
  const permission = await until('its prompt', async () =>
    (await choicesOf(fleet)).find(({kind}) => kind === 'permission'),
  );

  const child = await fleet.json(['herd', 'steer', 'door', '--text', 'Use a wide brush']);
  await untilMessage(fleet, child, {kind: 'steer', status: 'sent'});
  await fleet.json(['choices', 'resolve', permission.id, '--option', '1']);
  await untilMessage(fleet, child, {kind: 'steer', status: 'accepted'});
  const first = await until('the model to read it', () => bodies.find((body) => body.includes('Use a wide brush')));
  expect(first.includes('The door is painted.')).toBe(false);
});

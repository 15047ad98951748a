import {existsSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {agentFile, typeLine, untilResult} from '../../../support/agents.ts';
import {SHOWS_TOKEN} from '../../../support/delegation.ts';
import {fleetMaker} from '../../../support/fleet.ts';
import {newsOf} from '../../../support/inbox.ts';
import {idleLookalike, installLookalike, notesOf, untilNotes} from '../../../support/lookalike.ts';
import {ownTmux} from '../../../support/own-tmux.ts';
import {until} from '../../../support/until.ts';
import {inside, journalOf, missionFile, writeMission} from './support.ts';

const newFleet = fleetMaker();

const untilIdle = (fleet) => fleet.untilAgent('keeper', ({activity}) => activity === 'idle');
const modeOf = async (fleet) => (await fleet.agent('keeper')).mission?.status;

/** Resolves to the context that the turn was given, if any. */
async function takeTurn(agent, begin) {
  const [turns, contexts] = [notesOf(agent, 'answered').length, notesOf(agent, 'context').length];
  await begin();
  await untilNotes(agent, 'answered', turns + 1);
  return notesOf(agent, 'context')[contexts];
}

test('ordinary turns get the files and wakes do not, and only the words of the operator are journalled', async () => {
  const fleet = installLookalike(newFleet());
  const agent = await idleLookalike(fleet, 'keeper', ['--orchestrate']);
  const neighbour = await inside(await fleet.spawn('neighbour', SHOWS_TOKEN));
  const type = (line) => takeTurn(agent, () => typeLine(fleet, agent, line));
  const send = (body, as) => takeTurn(agent, () => fleet.json(['msg', 'send', 'keeper', '--body', body], as));
  expect(notesOf(agent, 'context')).toEqual([expect.stringMatching(/You are an orchestrator.*No goal/s)]);

  writeMission(fleet, agent, {'goal.md': 'Light the 灯台'});
  const long = `Mind the ${'very '.repeat(500)}old lens`;
  expect(await type(long)).toContain('=== goal.md ===\nLight the 灯台');
  expect(await type('Please keep watch')).toContain('灯台');
  expect(await send('  Two\n\n## lines ')).toContain('灯台');
  expect(await send('From next door', neighbour)).toContain('灯台');
  expect(await send('[caco-wake] hello is done', neighbour)).toBeUndefined();

  await untilIdle(fleet);
  await fleet.killDaemon();
  expect(await type('While it was down')).toMatch(/You are an orchestrator.*Read goal.md/s);
  await type('And again');
  await fleet.json(['daemon', 'start']);
  await fleet.json(['agent', 'stop', 'keeper']);
  expect(await takeTurn(agent, () => fleet.json(['agent', 'resume', 'keeper']))).toContain('灯台');

  await fleet.json(['agi', 'off', 'keeper']);
  expect(await type('While it was off')).toBeUndefined();
  await send('Also while it was off');
  await fleet.json(['agi', 'on', 'keeper']);
  expect(await type('Back on')).toContain('灯台');
  expect(journalOf(agent)).toEqual([
    ...['Please keep watch', long, 'Please keep watch', '  Two\n\n## lines '],
    ...['While it was down', 'And again', 'Back on'],
  ]);
});

test('a stopped run is resumed by the operator alone: not by the model, a relaunch or a successor', async () => {
  const fleet = installLookalike(newFleet());
  let agent = await idleLookalike(fleet, 'keeper', ['--orchestrate']);
  const stop = () => fleet.client.call('agi.stop', {agent: agent.id});
  await stop();

  // With its conversation gone, it is launched with its goal again.
  await fleet.json(['agent', 'recreate', 'keeper']);
  agent = await fleet.untilAgent('keeper', ({id, activity}) => id !== agent.id && activity === 'idle');
  expect(await modeOf(fleet)).toBe('stopped');
  typeLine(fleet, agent, 'Go on');
  await until('the run to resume', async () => (await modeOf(fleet)) === 'on');
  await untilIdle(fleet);
  await stop();
  await fleet.client.call('msg.send', {agent: agent.id, body: 'Go on again'});
  expect(await modeOf(fleet)).toBe('on');
  expect(journalOf(agent)).toEqual(['Please keep watch', 'Go on', 'Go on again']);

  const model = await inside(await fleet.spawn('scripted', SHOWS_TOKEN, ['--orchestrate']));
  await fleet.client.call('agi.stop', {agent: 'scripted'});
  for (const args of [['on'], ['off'], ['archive'], ['note', '--text', 'Hello']]) {
    expect(await fleet.refusal(['agi', ...args], model)).toMatchObject({code: 'mission_off'});
  }
  expect(await fleet.json(['agi', 'on', 'scripted'])).toMatchObject({mission: {status: 'on'}});
});

test('a turn has one short note, which the operator sees and the model is never shown', async () => {
  const fleet = newFleet();
  const lookalike = join(process.cwd(), 'test/support/lookalike/claude.js');
  fleet.installScript('claude', `echo "$CACO_TOKEN" >"$CACO_RESULT_DIR/token"; exec node ${lookalike} "$@"`);
  const agent = await idleLookalike(fleet, 'keeper', ['--orchestrate']);
  const model = await inside(agent);
  const note = (text) => ['agi', 'note', '--text', text];

  expect(await fleet.refusal(note('x'.repeat(301)), model)).toMatchObject({code: 'invalid_request'});
  await fleet.json(note('Wick\ntrimmed\x1b[2J'), model);
  expect(await fleet.refusal(note('More'), model)).toMatchObject({code: 'mission_note_repeated'});
  expect(await takeTurn(agent, () => typeLine(fleet, agent, 'Next'))).not.toContain('trimmed');
  await untilIdle(fleet);
  const noteOnce = () => fleet.json([...note('Lamp lit'), '--request-id', 'lit'], model);
  await noteOnce();
  await noteOnce();

  const {mission, progress} = await fleet.json(['agi', 'status', 'keeper']);
  expect([mission.note, ...progress.map(({text}) => text)]).toEqual(['Lamp lit', 'Wick trimmed\ufffd[2J', 'Lamp lit']);
  expect(await newsOf(fleet, 'mission.note')).toHaveLength(2);
});

test('the mode is opt-in, and PI_AGI_DISABLE, PI_AGI_ROLE and a read-only checkout refuse it', async () => {
  const fleet = newFleet();
  const SHOWS_MODE = 'echo "mode=$CACO_ORCHESTRATE" >"$CACO_RESULT_DIR/mode"; exec cat';
  const order = ['agent', 'new', '--command', SHOWS_MODE, '--orchestrate'];
  for (const flags of [
    ...['PI_AGI_DISABLE=1', 'PI_AGI_ROLE=off', 'PI_AGI_ROLE=worker'].map((variable) => ['--env', variable]),
    ['--checkout-type', 'read_only_symlink'],
  ]) {
    expect(await fleet.refusal([...order, ...flags])).toMatchObject({code: 'mission_unavailable'});
  }
  expect(await fleet.client.call('agent.list', {all: true})).toEqual([]);

  const plain = await fleet.json(order.slice(0, -1), {env: {CACO_ORCHESTRATE: '1'}});
  expect([plain.mission, await untilResult(plain, 'mode')]).toEqual([null, 'mode=']);
  expect(await fleet.json(['agi', 'status', plain.id])).toMatchObject({mission: null, goal: {text: ''}});
  expect(await fleet.refusal(['agi', 'context', plain.id])).toMatchObject({code: 'mission_off'});
  expect(existsSync(join(plain.checkout, '.pi'))).toBe(false);

  const agent = await fleet.json([...order, '--name', 'keeper']);
  expect(await untilResult(agent, 'mode')).toBe('mode=1');
  await fleet.json(['agent', 'stop', 'keeper']);
  rmSync(agentFile(agent, 'result/mode'));
  await fleet.json(['agent', 'resume', 'keeper', '--env', 'PI_AGI_DISABLE=1']);
  expect([await untilResult(agent, 'mode'), await modeOf(fleet)]).toEqual(['mode=', 'off']);
  expect(await fleet.refusal(['agi', 'on', 'keeper'])).toMatchObject({code: 'mission_unavailable'});
});

test("in the operator's own folder, Caco writes only .pi/agi, and only while the mode is on", async () => {
  const fleet = newFleet();
  ownTmux(fleet).open(fleet.repository, 'cat');
  const agent = await fleet.json(['agent', 'register', '%1']);
  await fleet.json(['agi', 'on', agent.id]);
  await fleet.json(['agi', 'edit', agent.id, '--file', 'goal', '--text', 'Light']);
  expect(existsSync(missionFile(agent, 'goal.md'))).toBe(true);
  expect(fleet.git(['status', '--porcelain'])).toBe('');

  await fleet.json(['agi', 'off', agent.id]);
  fleet.git(['clean', '-fdx']);
  await fleet.json(['agent', 'diff', agent.id]);
  await fleet.json(['agi', 'status', agent.id]);
  expect(fleet.git(['status', '--porcelain', '--ignored'])).toBe('');
});

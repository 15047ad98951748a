import {rmSync} from 'node:fs';
import {join} from 'node:path';
import {readAgentFile, typeLine, untilResult} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {messagesOf, untilChoices, untilMessage} from '../../support/inbox.ts';
import {
  idleLookalike,
  installLookalike,
  notesOf,
  pressIn,
  spawnLookalike,
  untilNotes,
} from '../../support/lookalike.ts';
import {until} from '../../support/until.ts';

const makeFleet = fleetMaker();
const newFleet = () => installLookalike(makeFleet());
const send = (fleet, name, body, ...flags) => fleet.json(['msg', 'send', name, '--body', body, ...flags]);
const envelope = ({id}, body) => `[caco-message ${id} from the operator] ${body} `;

/** Asks for bracketed pastes, and keeps every byte that it is sent. */
const RECORDER = `stty raw -echo; printf '\\033[?2004hready\\r\\n'; exec cat >"$CACO_RESULT_DIR/bytes"`;

test('B2: long messages to an agent that is still starting arrive whole, in order, one turn each', async () => {
  const fleet = newFleet();
  const hold = fleet.write(join(fleet.home, 'slow-start'), '');
  const agent = await spawnLookalike(fleet, 'slow', 'keep watch', ['--async']);
  const line = 'Ünïcödé 灯台 👩‍👩‍👧 "$(x)" `y`; \\ #{z}\n';
  const bodies = [2, 64, 255].map((kibibytes) => `${line.repeat((kibibytes * 1024) / Buffer.byteLength(line))}end`);

  const sent = [];
  for (const body of bodies) sent.push(await fleet.json(['msg', 'send', 'slow', '--file', '-'], {input: body}));
  await untilMessage(fleet, agent, {status: 'queued', reason: 'it is not known to be ready'});
  rmSync(hold);

  await untilMessage(fleet, agent, {id: sent[2].id, status: 'accepted'});
  expect(notesOf(agent, 'prompt')).toEqual([
    'Please keep watch',
    ...sent.map((message, index) => envelope(message, bodies[index])),
  ]);
});

test('a message waits for the turn, a dialog, a draft and a pause, and says for which', async () => {
  const fleet = newFleet();
  const agent = await spawnLookalike(fleet, 'busy', 'run: rm -r src');
  await untilChoices(fleet);
  const message = await send(fleet, 'busy', 'hang:');
  await untilMessage(fleet, agent, {status: 'queued', reason: 'it waits for an answer'});

  pressIn(fleet, agent, 'Down', 'Down', 'Enter', 'half a thought');
  await untilMessage(fleet, agent, {status: 'queued', reason: 'its input box holds a draft'});
  await fleet.json(['agent', 'pause', 'busy']);
  await untilMessage(fleet, agent, {status: 'queued', reason: 'it is paused'});
  await fleet.json(['agent', 'resume', 'busy']);
  pressIn(fleet, agent, 'Enter');
  await untilMessage(fleet, agent, {id: message.id, status: 'accepted'});

  const late = await fleet.refusal(['msg', 'send', 'busy', '--body', 'Later', '--wait', '--wait-secs', '0.5']);
  expect(late).toMatchObject({
    code: 'message_unconfirmed',
    receipt: {status: 'queued', reason: 'it is in the middle of a turn'},
  });
  expect(notesOf(agent, 'ran')).toEqual([]);
  expect(notesOf(agent, 'prompt').slice(1)).toEqual(['half a thought', envelope(message, 'hang:')]);
});

test('F15: a command gets one bracketed paste, which nothing in the body can end', async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('recorder', RECORDER);
  const file = fleet.write(
    join(fleet.folder, 'body.txt'),
    '\ufeff!one\x1b[201~\r\n\ttwo\x03\x9b\0\x1b]52;c;eA==\x07\rthree\r\n\r\n',
  );

  expect(await fleet.json(['msg', 'send', 'recorder', '--file', file, '--wait'])).toMatchObject({
    status: 'sent',
    fate_unknown: false,
  });
  await until('the Enter', () => readAgentFile(agent, 'result/bytes').endsWith('\r'));
  expect(readAgentFile(agent, 'result/bytes')).toBe('\x1b[200~!one�[201~\n\ttwo����]52;c;eA==�\nthree\x1b[201~\r');
});

test("a command's draft and its question hold a message, and a line that its terminal would cut is refused", async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn(
    'reader',
    'printf "Go on? [y/N] "; read a; printf "> "; read b; read c; echo "$a,$b,$c" >"$CACO_RESULT_DIR/read"; cat',
  );
  await untilChoices(fleet);
  await send(fleet, 'reader', 'yes');
  await untilMessage(fleet, agent, {reason: 'it waits for an answer'});

  await fleet.json(['agent', 'pause', 'reader']);
  pressIn(fleet, agent, 'n', 'Enter', 'draft');
  await fleet.json(['agent', 'resume', 'reader']);
  typeLine(fleet, agent, '');
  expect(await untilResult(agent, 'read')).toBe('n,draft,yes');

  pressIn(fleet, agent, 'another draft');
  await fleet.untilOutput('reader', 'another draft');
  const held = await send(fleet, 'reader', 'After it');
  await untilMessage(fleet, agent, {id: held.id, reason: 'its cursor follows text that may be a draft or a question'});
  typeLine(fleet, agent, '');

  const refusal = await fleet.refusal(['msg', 'send', 'reader', '--body', 'x'.repeat(5000), '--wait']);
  expect(refusal).toMatchObject({code: 'message_undelivered', message: expect.stringContaining('would cut a line')});
});

test('a message to an agent that ends says so, and one to a fleet that is down waits for `up`', async () => {
  const fleet = newFleet();
  const [stopped, kept] = [
    await spawnLookalike(fleet, 'stopped', 'hang:'),
    await spawnLookalike(fleet, 'kept', 'hang:'),
  ];
  expect(await fleet.json(['msg', 'broadcast', '--body', 'To all'])).toMatchObject([
    {status: 'queued'},
    {status: 'queued'},
  ]);

  await fleet.json(['agent', 'stop', 'stopped']);
  await untilMessage(fleet, stopped, {status: 'undelivered', reason: 'it is stopped', body: 'To all'});
  expect(await fleet.refusal(['agent', 'nudge', 'stopped'])).toMatchObject({code: 'message_undelivered', exitCode: 1});

  await fleet.json(['restart']);
  await untilMessage(fleet, kept, {status: 'accepted', body: 'To all'});
  expect(notesOf(kept, 'prompt').slice(1)).toEqual([
    expect.stringContaining('was restarted'),
    expect.stringContaining('To all'),
  ]);
});

test('a message whose fate cannot be known says so, and is not sent again', async () => {
  const fleet = newFleet();
  const agent = await idleLookalike(fleet, 'deaf');
  process.kill(agent.pid, 'SIGSTOP');
  const {id} = await send(fleet, 'deaf', 'Are you there');
  await untilMessage(fleet, agent, {status: 'sent'});
  await fleet.json(['agent', 'stop', 'deaf']);

  expect((await untilMessage(fleet, agent, {id, fate_unknown: true})).reason).toContain('its fate is unknown');
  await fleet.json(['agent', 'resume', 'deaf']);
  await send(fleet, 'deaf', 'Next', '--wait');
  expect(notesOf(agent, 'prompt').join()).not.toContain('Are you there');
  expect(fleet.tmux('list-buffers')).toBe('');
});

test('a body past the limit, an empty one and one that is not UTF-8 are refused, and nothing is queued', async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('target');
  const refuse = (input) => fleet.refusal(['msg', 'send', 'target', '--file', '-'], {input});

  expect(await refuse('x'.repeat(256 * 1024 + 1))).toMatchObject({
    exitCode: 2,
    message: expect.stringContaining('256 KiB'),
  });
  expect((await refuse(' \n')).message).toBe('body must not be empty');
  expect((await refuse(Buffer.from('caf\xe9', 'latin1'))).message).toContain('is not UTF-8');
  expect((await fleet.refusal(['msg', 'send', 'target', '--file', 'a', '--body', 'b'])).code).toBe('usage');
  expect(await messagesOf(fleet, agent)).toEqual([]);
});

test('an agent can write to another, and what it reads for itself is not typed as well', async () => {
  const fleet = newFleet();
  const listener = await idleLookalike(fleet, 'listener');
  const script = `caco agent status set --activity working ''; caco msg send listener --body hello; read _
    caco msg inbox >"$CACO_RESULT_DIR/inbox"; cat`;
  const writer = await fleet.spawn('writer', script);
  expect((await untilNotes(listener, 'prompt', 2))[1]).toMatch(/^\[caco-message \w+ from agent writer\] hello/);

  await send(fleet, 'writer', 'For the writer');
  typeLine(fleet, writer, '');
  expect(await untilResult(writer, 'inbox')).toContain('For the writer');
  expect(await messagesOf(fleet, writer)).toMatchObject([
    {status: 'accepted', reason: expect.stringContaining('msg inbox')},
  ]);
});

test('a loop outlives the daemon, never piles up, and can be stopped', async () => {
  const fleet = newFleet();
  const [idle, busy] = [await idleLookalike(fleet, 'idle'), await spawnLookalike(fleet, 'busy', 'hang:')];
  const loop = await fleet.json(['loop', '--project', 'lighthouse', '--interval', '1s', '--body', 'Report']);
  await untilNotes(idle, 'prompt', 2);
  await fleet.json(['daemon', 'restart']);

  expect((await untilNotes(idle, 'prompt', 4))[3]).toMatch(/^\[caco-loop .*Report/);
  expect(await messagesOf(fleet, busy)).toMatchObject([{kind: 'loop', status: 'queued'}]);
  await fleet.json(['loop', 'stop', loop.id.slice(0, 6)]);
  expect(await fleet.json(['loop', 'list'])).toEqual([]);
  expect((await fleet.refusal(['loop', '--interval', '10', '--body', 'x'])).message).toContain('a number and a unit');
});

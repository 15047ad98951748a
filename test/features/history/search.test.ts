import {runToEnd, typeLine, untilResult} from '../../support/agents.ts';
import {installClaude} from '../../support/claude-stand-in.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {installPiStandIn, spawnHeadless} from '../../support/headless.ts';
import {OBEYS, spawnTalker} from '../../support/history.ts';

const newFleet = fleetMaker();

const found = async (fleet, args, options) =>
  (await fleet.json(['search', ...args], options)).map((hit) => `${hit.agent_name} ${hit.source}: ${hit.excerpt}`);

test('search finds text in the goals, logs and transcripts of live, ended, discarded and pruned agents', async () => {
  const fleet = installPiStandIn(newFleet());
  installClaude(fleet);
  await runToEnd(fleet, 'pruned', 'echo "the Lamp (a.k.a. light) is out"');
  await fleet.json(['prune', 'run']);
  await fleet.spawn('gone', 'exec cat', ['--goal', 'Clean\r\nthe lamp\r\n']);
  await fleet.json(['agent', 'discard', 'gone']);
  await fleet.spawn('live', 'printf "one\\n\\033[1mla\\033[0mmp two\\nthree\\n"; exec cat');
  await fleet.untilOutput('live', 'three');
  await spawnTalker(fleet, 'talker', 'Keep watch', [
    ['user', 'Is the lamp lit?'],
    ['assistant', [{type: 'tool_use', name: 'Bash', input: {command: 'echo "LAMP\\ON" Élan'}}]],
  ]);
  await spawnHeadless(fleet, 'pico', 'paneless', 'hang: A foghorn sounds');
  await fleet.untilOutput('paneless', '\nA foghorn');

  expect(await found(fleet, ['lamp'])).toEqual([
    'talker transcript: Bash(command: echo "LAMP\\ON" Élan)',
    'talker transcript: Is the lamp lit?',
    'live log: lamp two',
    'gone goal: the lamp',
    'pruned log: the Lamp (a.k.a. light) is out',
  ]);
  expect(await found(fleet, ['foghorn', '--source', 'log'])).toContain('paneless log: A foghorn sounds');
  expect(await found(fleet, ['"lamp\\on" éLAN'])).toHaveLength(1);
  expect(await found(fleet, ['(a.k.a.'])).toHaveLength(1);
  expect(await found(fleet, ['la.p'])).toEqual([]);
  expect(await found(fleet, ['^la.p', '--regex'])).toEqual(['live log: lamp two']);
  expect(await found(fleet, ['Lamp', '--case-sensitive'])).toEqual(['pruned log: the Lamp (a.k.a. light) is out']);
  expect(await fleet.json(['search', 'two', '--agent', 'live', '--context', '1'])).toMatchObject([
    {state: 'running', part: 'output', match: {start: 5, end: 8}, before: ['one'], after: ['three'], is_cut: false},
  ]);
  expect(await fleet.json(['search', 'lit?'])).toMatchObject([{part: 'user', at: expect.stringMatching(/Z$/)}]);
  expect((await fleet.run(['search', 'lamp', '--limit', '3'])).stdout).toMatch(
    /^talker {2}\w{16} {2}lighthouse {2}running\n {2}assistant {2}Bash.*\n {2}user +Is the lamp lit\?\n\nlive .*\n {2}log +lamp two\n\nThe search stopped here/,
  );

  for (const args of [[' '], ['a\nb'], ['x'.repeat(1025)], ['(', '--regex']]) {
    expect(await fleet.refusal(['search', ...args])).toMatchObject({code: 'invalid_request', exitCode: 2});
  }
  expect(await fleet.refusal(['search', 'lamp', '--project', 'nowhere'])).toMatchObject({code: 'project_not_found'});
});

test("search shows no secret and no control, and an agent is not shown another's transcript", async () => {
  const fleet = newFleet();
  installClaude(fleet);
  const talker = await spawnTalker(fleet, 'talker', 'Keep watch', [
    [
      'assistant',
      'beacon \x1b]0;title\x07\x1b[31mred\u202e at https://me:hunter2@example.com, commit 3573bc3f00d1e3ff8ebdb2fbfefe4c3a0d9055d1',
    ],
  ]);
  const spy = await fleet.spawn('spy', OBEYS, ['--env', 'DOOR_KEY=open-sesame']);
  typeLine(fleet, spy, 'echo "$CACO_TOKEN" >"$CACO_RESULT_DIR/token"; echo "beacon $DOOR_KEY"');
  typeLine(fleet, talker, 'echo "$CACO_TOKEN" >"$CACO_RESULT_DIR/token"');
  await fleet.untilOutput('spy', 'beacon');

  const all = [
    'spy log: beacon ***',
    'talker transcript: beacon �]0;title�red� at https://***@example.com, commit 3573bc3f00d1e3ff8ebdb2fbfefe4c3a0d9055d1',
  ];
  expect(await found(fleet, ['beacon'])).toEqual(all);
  expect(await found(fleet, ['open-ses'])).toEqual([]);
  expect(await found(fleet, ['hunter\\d', '--regex'])).toEqual([]);

  const as = async (agent) => ({env: {CACO_TOKEN: await untilResult(agent, 'token'), CACO_AGENT_ID: agent.id}});
  expect(await found(fleet, ['beacon'], await as(talker))).toEqual(all);
  expect(await found(fleet, ['beacon'], await as(spy))).toEqual(['spy log: beacon ***']);
  expect(await found(fleet, ['beacon', '--agent', 'talker'], await as(spy))).toEqual([]);
  expect(await fleet.refusal(['agent', 'replay', 'talker', '--export', '-'], await as(spy))).toMatchObject({
    code: 'forbidden',
  });
});

test('a search is bounded, says what it left out, and lets the daemon answer meanwhile', async () => {
  const fleet = newFleet();
  installClaude(fleet);
  await runToEnd(fleet, 'quiet', 'echo wave 0');
  const waves = Array.from({length: 40_000}, (_, index) => ['assistant', `wave ${index + 1} ${'a'.repeat(400)}!`]);
  await spawnTalker(fleet, 'loud', 'Keep watch', waves);

  let answers = 0;
  let hits;
  const searching = fleet.client.call('search', {text: 'wave'}).then((all) => (hits = all));
  for (; !hits; answers += 1) await fleet.client.call('status', {});
  await searching;
  expect(answers).toBeGreaterThan(5);
  expect(hits.map(({excerpt, omitted}) => [excerpt.split(' ')[1], excerpt.length, omitted])).toEqual([
    ...['40000', '39999', '39998', '39997'].map((number) => [number, 200, 0]),
    ['39996', 200, 39_995],
    ['0', 6, 0],
  ]);
  expect(await fleet.json(['search', 'wave', '--agent', 'loud', '--limit', '30'])).toHaveLength(30);

  expect(await fleet.refusal(['search', '(a+)+$', '--regex'])).toMatchObject({code: 'search_too_slow'});
  expect(await found(fleet, ['wave 0$', '--regex', '--source', 'log'])).toEqual(['quiet log: wave 0']);
});

import {existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {argumentsOf, installClaude} from '../../support/claude-stand-in.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {agentWithWork, commitsOn, configureProject, editIn, untilLanding} from '../../support/landing.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();
const CHECK = 'echo "the door is $(cat door.txt)"; grep -q red door.txt';

async function rivalsIn(fleet, types, check = CHECK) {
  installClaude(fleet);
  configureProject(fleet, {integration: {check, approval: 'auto'}});
  const rivals = await fleet.json(['compare', 'start', '--goal', 'Paint the door', '--type', types]);
  return Promise.all(rivals.map(({id}) => fleet.untilAgent(id, 'running')));
}

const trialsOf = (contenders) => contenders.map(({trial}) => trial.status);

test('rivals get one goal, are checked side by side, and the best lands while the others are discarded', async () => {
  const fleet = newFleet();
  const [red, blue, late, idle] = await rivalsIn(fleet, 'claude:opus, Claude:haiku,claude,claude');
  expect([red, blue].map(({name, model}) => [name, model])).toEqual([
    ['claude-paint-door', 'opus'],
    ['claude2-paint-door', 'haiku'],
  ]);
  expect(argumentsOf(blue).join(' ')).toMatch(/haiku.*Paint the door/s);

  editIn(fleet, red, {'door.txt': 'red\n'});
  fleet.commit({'door.txt': 'blue\n', 'brush.txt': 'wet\n'}, blue.checkout);
  editIn(fleet, late, {'door.txt': 'red\n', 'README.md': 'mine\n'});
  fleet.commit({'README.md': 'theirs\n'});
  const before = commitsOn(fleet);

  const checked = await fleet.json(['compare', 'check', blue.id]);
  expect(trialsOf(checked)).toEqual(['passed', 'failed', 'conflict', 'unchecked']);
  expect(checked[1].files.map(({path}) => path)).toEqual(['brush.txt', 'door.txt']);
  expect((await fleet.json(['compare', 'log', blue.id])).text).toContain('the door is blue');
  expect(commitsOn(fleet)).toEqual(before);
  expect(fleet.git(['status', '--porcelain'], red.checkout)).toBe('?? door.txt');
  expect(await fleet.json(['agent', 'conflicts'])).toMatchObject([{agents: [late.id], files: ['README.md']}]);

  editIn(fleet, blue, {'door.txt': 'navy\n'});
  const {stdout} = await fleet.run(['compare', 'show', red.id]);
  expect(stdout).toMatch(/claude-paint-door +claude:opus .* 1 file \+1 -0 +✓ passed/);
  expect(stdout).toMatch(/claude:haiku .* failed before/);
  expect(stdout).toMatch(/· +\+1 -0 +· +· +brush\.txt/);

  await fleet.json(['compare', 'land', red.id, '--commit', '--wait']);
  expect(fleet.git(['show', 'main:door.txt'])).toBe('red');
  await fleet.untilAgent(red.id, 'completed');
  const hasLost = ({state, reason}) => state === 'discarded' && reason === `its rival ${red.name} was picked`;
  for (const {id} of [blue, late, idle]) await fleet.untilAgent(id, hasLost);
  await fleet.json(['agent', 'restore', blue.id]);
  expect(readFileSync(join(blue.checkout, 'door.txt'), 'utf8')).toBe('navy\n');
});

test('rivals stay while the winner has not landed, and a killed daemon finishes checks and pick', async () => {
  const fleet = newFleet();
  const [began, gate] = ['began', 'gate'].map((name) => join(fleet.folder, name));
  const [red, blue] = await rivalsIn(
    fleet,
    'claude,claude',
    `touch ${began}; until [ -e ${gate} ]; do sleep 0.1; done; ${CHECK}`,
  );
  fleet.commit({'door.txt': 'red\n'}, red.checkout);
  fleet.commit({'door.txt': 'blue\n'}, blue.checkout);

  await fleet.json(['compare', 'check', red.id, '--async']);
  await until('a check to begin', () => existsSync(began));
  await fleet.json(['compare', 'land', blue.id]);
  expect(await fleet.refusal(['compare', 'land', red.id])).toMatchObject({
    message: `Its rival ${blue.name} is landing`,
  });
  await fleet.json(['landing', 'cancel', blue.id]);
  await fleet.json(['compare', 'land', red.id]);
  await untilLanding(fleet, red, 'checking');
  expect((await fleet.agent(blue.id)).state).toBe('running');

  await fleet.killDaemon();
  await fleet.json(['daemon', 'start']);
  fleet.write(gate, '');
  await fleet.untilAgent(
    red.id,
    ({state, trial}) => state === 'completed' && !['queued', 'running'].includes(trial.status),
  );
  await fleet.untilAgent(blue.id, 'discarded');
  expect(fleet.git(['show', 'main:door.txt'])).toBe('red');
});

test('a rival does not land by itself, and a winner that fails its check costs nobody their place', async () => {
  const fleet = newFleet();
  const [red, blue] = await rivalsIn(fleet, 'claude,claude');
  fleet.commit({'door.txt': 'blue\n'}, blue.checkout);
  fleet.tmux(
    'send-keys',
    '-t',
    blue.full_id.replace(/^|:/g, '-').replace('-', 'caco-'),
    'caco agent complete',
    'Enter',
  );
  await untilLanding(fleet, blue, 'awaiting_approval');

  expect(await fleet.refusal(['compare', 'land', blue.id, '--wait'])).toMatchObject({code: 'landing_rejected'});
  expect(await fleet.agent(red.id)).toMatchObject({state: 'running', in_progress: null});
});

test("a rival's successor is a rival too", async () => {
  const fleet = newFleet();
  const [red, blue] = await rivalsIn(fleet, 'claude,claude');
  const lands = 'echo red >door.txt; caco agent complete --commit; exec cat';
  const {successor} = await fleet.json(['agent', 'wip-handoff', red.id, '--command', lands]);
  const fresh = await fleet.json(['agent', 'recreate', blue.id]);

  await untilLanding(fleet, successor, 'awaiting_approval');
  await fleet.json(['compare', 'land', successor.id, '--wait']);
  for (const {id} of [red, fresh]) await fleet.untilAgent(id, 'discarded');
});

test('any agents can be compared, a check that is not trusted does not run, and a bad order starts nobody', async () => {
  const fleet = newFleet();
  const ran = join(fleet.folder, 'ran');
  fleet.commit({'.cacophony/project.yaml': `integration: {check: touch ${ran}}`});
  const one = await agentWithWork(fleet, 'one', {'a.txt': 'a\n'});
  await agentWithWork(fleet, 'two', {'b.txt': 'b\n'});

  const checked = await fleet.json(['compare', 'check', 'one', '--with', 'two, one']);
  expect(trialsOf(checked)).toEqual(['unchecked', 'unchecked']);
  expect(checked[0].trial.reason).toContain('caco project trust lighthouse');
  expect(existsSync(ran)).toBe(false);

  for (const verb of ['show', 'land']) {
    expect((await fleet.refusal(['compare', verb, one.id])).message).toBe('one has no rivals');
  }
  const start = (...flags) => fleet.refusal(['compare', 'start', '--goal', 'Go', ...flags]);
  expect((await start('--type', 'claude')).message).toContain('2 to 8 agents, not 1');
  expect((await start('--type', 'claude', '--type', 'cladue')).message).toBe('cladue is not TYPE or TYPE:MODEL');
  expect((await start('--type', 'claude,codex:--oss')).message).toContain('is not TYPE');
  expect(await fleet.json(['agent', 'list', '--all'])).toHaveLength(2);
});

import {existsSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {afterTurn} from '../../../src/features/board/turns/after-turn.ts';
import {USUAL_TURNS} from '../../../src/platform/config/board-schema.ts';
import {agentFile} from '../../support/agents.ts';
import {
  configureBoard,
  createBead,
  linesOf,
  onBoard,
  open,
  untilBead,
  untilTurns,
  waitFor,
} from '../../support/board.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();
const HAND_ON = 'caco bd move "$CACO_BEAD" done';

function withDeveloper(command, {role = {}, turns = {}} = {}) {
  const fleet = newFleet();
  const roles = {developer: {queues: ['dev'], command, ...role}};
  configureBoard(fleet, {
    board: {default_queue: 'dev', queues: {done: {}}},
    roles,
    turns: {retry_secs: [0, 0], ...turns},
  });
  return fleet;
}

const why = async (fleet) => (await onBoard(fleet, 'role.why', {role: 'developer'})).problem;
const escalation = (fleet) =>
  until('an escalation', async () =>
    (await fleet.client.call('choices.list', {})).find(({kind}) => kind === 'escalation'),
  );

test.each([
  ['rate_limited', [], {next: 'retry', afterSecs: 30}],
  ['rate_limited', ['error', 'rate_limited', 'rate_limited'], {next: 'retry', afterSecs: 120}],
  ['rate_limited', Array(2000).fill('rate_limited'), {next: 'retry', afterSecs: 300}],
  ['error', [], {next: 'retry', afterSecs: 30}],
  ['timed_out', ['error', 'rate_limited', 'interrupted'], {next: 'retry', afterSecs: 60}],
  ['stalled', ['error', 'timed_out'], {next: 'escalate'}],
  ['error', ['error', 'error', 'done'], {next: 'retry', afterSecs: 30}],
  ['auth_failed', [], {next: 'escalate'}],
  ['interrupted', ['error', 'error'], {next: 'rest'}],
])('what follows a turn that is %s (%#)', (status, earlier, verdict) => {
  expect(afterTurn({status, earlier, detail: '', hasHandedOn: false}, USUAL_TURNS)).toMatchObject(verdict);
});

test('a role named by a profile takes a turn for a bead, and none while there is no work', async () => {
  const fleet = newFleet();
  const script =
    'cat >"$HOME/prompt"; caco bd claim --json >"$HOME/claim"; echo worked as $CACO_ROLE; caco bd close "$CACO_BEAD"';
  fleet.write(
    join(fleet.stateFolder, 'profiles/builder.md'),
    `---\ntype: command\ncommand: ${JSON.stringify(script)}\n---\nBuild well.`,
  );
  configureBoard(fleet, {
    roles: {developer: {profile: 'builder', lifecycle: 'driven', queues: ['dev']}},
    turns: {backlog_secs: 1},
  });

  await createBead(fleet, 'Not for the developer');
  const bead = await createBead(fleet, 'Polish the $(lens)', [
    '--queue',
    'dev',
    '--description',
    'Use a `soft` cloth.',
  ]);
  const closed = await untilBead(fleet, bead, 'closed');
  await untilTurns(fleet, 'developer', ['done']);
  await fleet.untilAgent(closed.agent_id, 'completed');

  expect(linesOf(fleet, 'prompt').join('\n')).toMatch(
    /Build well.*Polish the \$\(lens\).*Use a `soft` cloth.*caco agent complete/s,
  );
  expect(JSON.parse(linesOf(fleet, 'claim')[0]).data).toMatchObject({id: bead.id, assignee: 'developer', fence: 1});
  expect((await fleet.json(['role', 'log', 'developer'])).text).toContain('worked as developer');
  expect((await fleet.json(['driven-log'])).map(({kind}) => kind)).toEqual(['turn.started', 'turn.done']);
  expect(await fleet.json(['agent', 'status', 'developer'])).toMatchObject({
    state: 'dormant',
    role_status: {reason: 'idle', ready: 0},
  });
  expect(await fleet.json(['watchdog'])).toEqual([]);
  expect(await why(fleet)).toBeNull();
});

test('each worker has its own bead and checkout, and a turn outlives its daemon', async () => {
  const fleet = withDeveloper(`echo "$CACO_BEAD $PWD" >>"$HOME/turns"; ${waitFor('go')}; ${HAND_ON}`, {
    role: {workers: 2},
  });
  const beads = [await createBead(fleet, 'First'), await createBead(fleet, 'Second'), await createBead(fleet, 'Third')];
  await until('two turns', () => linesOf(fleet, 'turns').length === 2);
  expect(await why(fleet)).toMatchObject({text: 'all 2 workers are busy, and more work waits'});

  await fleet.killDaemon();
  await fleet.json(['status']);
  await untilTurns(fleet, 'developer', ['running', 'running']);
  open(fleet, 'go');
  await untilTurns(fleet, 'developer', ['done', 'done', 'done']);
  const turns = linesOf(fleet, 'turns').map((line) => line.split(' '));
  expect(turns.map(([id]) => id).sort()).toEqual(beads.map(({id}) => id).sort());
  expect(new Set(turns.map(([, folder]) => folder)).size).toBe(3);
});

test('messages that come during a turn cause one more, and old logs go', async () => {
  const fleet = withDeveloper(
    `grep -o 'note-[0-9]' | tr '\\n' ' ' >>"$HOME/read"; echo >>"$HOME/read"; ${waitFor('go')}`,
    {turns: {logs: 2}},
  );
  expect(await fleet.json(['role', 'send', 'developer', '--body', 'note-1'])).toMatchObject({
    marker: '🟣 SENT to developer: note-1',
  });
  await until('the first turn', () => linesOf(fleet, 'read').length === 1);
  for (const body of ['note-2', 'note-3']) await onBoard(fleet, 'role.send', {role: 'developer', body});
  await fleet.json(['msg', 'send', 'developer', '--body', 'note-4']);
  open(fleet, 'go');

  const [first] = await untilTurns(fleet, 'developer', ['done', 'done']);
  expect(linesOf(fleet, 'read').map((line) => line.trim())).toEqual(['note-1', 'note-2 note-3 note-4']);
  expect(await fleet.json(['role', 'inbox', 'developer'])).toEqual([]);

  const firstLog = agentFile(await fleet.agent('developer'), 'runs/2');
  expect(existsSync(firstLog)).toBe(true);
  expect(await fleet.json(['msg', 'send', 'developer', '--body', 'note-5', '--wait'])).toMatchObject({
    status: 'accepted',
  });
  expect((await untilTurns(fleet, 'developer', ['done', 'done'])).map(({id}) => id)).not.toContain(first.id);
  expect(existsSync(firstLog)).toBe(false);
});

test('an error and a turn that leaves its bead are tried twice more, and then the operator is asked', async () => {
  const fleet = withDeveloper(
    `cat >>"$HOME/prompts"; [ -e "$HOME/fixed" ] && exec ${HAND_ON}; [ -e once ] || { touch once; echo No oil; exit 3; }`,
  );
  const bead = await createBead(fleet, 'Hard');
  const choice = await escalation(fleet);
  await untilTurns(fleet, 'developer', ['error', 'stalled', 'stalled']);
  expect(linesOf(fleet, 'prompts').join('\n')).toContain(
    'Your last turn did not finish its work: the command exited with code 3 (No oil)',
  );
  expect((await onBoard(fleet, 'bd.show', {bead: bead.id})).reason).toMatch(/its agent is failed: .* that was try 3/);
  expect((await why(fleet)).guidance).toContain('caco agent resume');
  expect((await onBoard(fleet, 'role.list'))[0].reason).toMatch(/^idle, with 1 failed agent/);

  open(fleet, 'fixed');
  await fleet.json(['choices', 'resolve', choice.id, '--option', '1']);
  await untilBead(fleet, bead, 'done');
});

test('a rate limit is waited out however long it lasts, and a refused login halts the role at once', async () => {
  const script = `echo >>"$HOME/tries"; [ $(wc -l <"$HOME/tries") -le 4 ] && exit 75; [ -e "$HOME/login" ] || exit 77; ${HAND_ON}`;
  const fleet = withDeveloper(script, {turns: {rate_limit_secs: 0}});
  const [first, second] = [await createBead(fleet, 'First'), await createBead(fleet, 'Second')];
  const choice = await escalation(fleet);
  const turns = await untilTurns(fleet, 'developer', [...Array(4).fill('rate_limited'), 'auth_failed']);
  expect(new Set(turns.map(({bead}) => bead))).toEqual(new Set([first.id]));
  expect((await why(fleet)).text).toMatch(/its provider refuses it/);
  expect((await fleet.json(['watchdog'])).map(({kind}) => kind)).toEqual(['dead_process', 'role_down']);

  open(fleet, 'login');
  await fleet.json(['choices', 'resolve', choice.id, '--option', '1']);
  await untilBead(fleet, second, 'done');
});

test('a turn is ended when it shows no progress or reaches its ceiling, and not while it writes files', async () => {
  const script = `case $(cat) in
    *Silent*) exec sleep 600;;
    *Endless*) while :; do echo tick; sleep 0.2; done;;
    *) for n in $(seq 25); do echo $n >progress; sleep 0.2; done; ${HAND_ON};;
  esac`;
  const fleet = withDeveloper(script, {
    role: {workers: 3},
    turns: {no_progress_secs: 3, ceiling_secs: 15, retry_secs: []},
  });
  for (const title of ['Silent', 'Endless', 'Writing']) await createBead(fleet, title);
  const [silent, endless] = await untilTurns(fleet, 'developer', ['timed_out', 'timed_out', 'done']);
  expect([silent.detail, endless.detail]).toEqual(['it showed no progress for 3s', 'it ran for over 15s']);
  expect(Date.parse(endless.heartbeat_at) - Date.parse(endless.started_at)).toBeGreaterThan(4000);
});

test('moving a bead away ends its turn, pausing a role holds it, and a bead that goes round and round is stopped', async () => {
  const fleet = newFleet();
  const roles = {
    developer: {queues: ['dev'], command: `${waitFor('go')}; caco bd move "$CACO_BEAD" test`},
    tester: {queues: ['test'], command: 'caco bd move "$CACO_BEAD" dev'},
  };
  configureBoard(fleet, {roles, turns: {max_per_bead: 4}});
  const bead = await createBead(fleet, 'Contested', ['--queue', 'dev']);
  await fleet.untilAgent((await untilBead(fleet, bead, ({holder_id: id}) => id)).holder_id, 'running');
  await fleet.json(['agent', 'pause', 'tester']);
  await fleet.json(['bd', 'move', bead.id, 'test']);
  await untilTurns(fleet, 'developer', ['interrupted']);
  expect((await onBoard(fleet, 'role.why', {role: 'tester'})).problem.text).toBe('its own agent is paused');
  expect(await onBoard(fleet, 'role.turns', {role: 'tester'})).toEqual([]);

  open(fleet, 'go');
  await fleet.json(['agent', 'resume', 'tester']);
  expect((await escalation(fleet)).question).toContain(`${bead.id} has had 4 turns`);

  // The turn that was not taken is the developer's, and so is the one that a resume begins.
  await fleet.json(['agent', 'resume', (await escalation(fleet)).agent_id]);
  const started = async () => (await fleet.client.call('driven-log', {})).filter(({kind}) => kind === 'turn.started');
  const fifth = await until('a fifth turn', async () => (await started())[4]);
  expect(fifth.text).toMatch(/^developer takes a turn/);
});

test('roles that answer each other are stopped, and pruning does not lift the hold on a role', async () => {
  const fleet = newFleet();
  const answers = (other) => ({command: `caco role send ${other} --body Thanks`});
  configureBoard(fleet, {roles: {ping: answers('pong'), pong: answers('ping')}, turns: {max_per_bead: 2}});
  await fleet.json(['role', 'send', 'ping', '--body', 'Hello']);
  expect((await escalation(fleet)).question).toContain('have caused 2 turns within an hour');

  await fleet.json(['agent', 'stop', 'ping']);
  expect((await fleet.json(['prune', 'run'])).removed).toEqual([]);
});

test('a role whose tool is missing says so, and runs once its settings are put right', async () => {
  const fleet = withDeveloper(undefined, {role: {profile: 'nobody'}});
  const bead = await createBead(fleet, 'Waiting');
  expect((await why(fleet)).text).toMatch(/nobody/);
  expect((await fleet.json(['watchdog'])).map(({kind}) => kind)).toEqual(['role_refused']);

  const settings = (role) => ({
    board: {queues: {done: {}}},
    roles: {developer: {queues: ['dev'], ...role}},
    turns: {retry_secs: []},
  });
  configureBoard(fleet, settings({type: 'cursor'}));
  expect((await why(fleet)).text).toMatch(/in the daemon's environment, cursor-agent is not on/);
  expect(await fleet.json(['agent', 'tools', '--used'])).toMatchObject([
    {tool: 'cursor', roles: ['lighthouse/developer'], path: null},
  ]);
  const {agent_id: agent} = await escalation(fleet);

  configureBoard(fleet, settings({command: HAND_ON}));
  await fleet.json(['agent', 'resume', agent]);
  await untilBead(fleet, bead, 'done');

  rmSync(join(fleet.stateFolder, 'config.yaml'));
  await fleet.untilAgent('developer', 'discarded');
  expect((await fleet.json(['bd', 'list']))[0]).toMatchObject({
    queue: 'done',
    reason: 'the settings no longer have the queue done',
  });
});

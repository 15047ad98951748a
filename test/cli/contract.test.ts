import {existsSync, rmSync} from 'node:fs';
import {catalog, commands} from '../../daemon-client/catalog/index.ts';
import {findCommand} from '../../daemon-client/catalog/read-arguments.ts';
import {joinedFleets, untilNode, withBroker} from '../support/cluster.ts';
import {commandParent, spawnScript} from '../support/delegation.ts';
import {fleetMaker} from '../support/fleet.ts';
import {closedGate} from '../support/gate.ts';
import {installPiStandIn} from '../support/headless.ts';
import {untilChoices} from '../support/inbox.ts';
import {configureProject, untilLanding} from '../support/landing.ts';
import {installLookalike, spawnLookalike} from '../support/lookalike.ts';
import {ownTmux} from '../support/own-tmux.ts';
import {KEY, openCaco} from '../support/screen.ts';

const newFleet = fleetMaker();

const PRINT_NO_OBJECT = ['agent.attach', 'demo', 'mcp', 'suggest.attach'];

/** In an order in which each can go ahead. `LATEST` is the ID of the first record that the command before it listed. */
const BASIC_COMMANDS = commandLines(`doctor, config validate, config show, completion bash, daemon start, project add .,
  project trust lighthouse, project list, agent new --name keeper --command cat, agent list, agent status keeper,
  agent status set hello --name keeper, agent logs keeper, agent diff keeper, agent pause keeper, agent resume keeper,
  agent diagnose keeper, agent remediation keeper, agent mute keeper, agent unmute keeper, agent nudge keeper,
  msg send keeper --body hello, msg broadcast --body hello, msg inbox, loop keeper --interval 1h --body again, loop list,
  loop stop LATEST, choices ask keeper --question Why, choices list, choices resolve LATEST --text Because,
  heartbeat on keeper, heartbeat off, heartbeat status, cost, watchdog, choices rules, choices revoke LATEST,
  agent checkpoints keeper, review seen keeper, review comment keeper --path README.md --line 1 --body Why,
  review list keeper, review remove LATEST, review send keeper --body Good, agent conflicts, agent rebase keeper,
  landing plan keeper, landing approve lander, agent reintegrate keeper, landing move keeper --position 1, landing list,
  landing log lander, landing cancel keeper, landing retry keeper, agent complete keeper --mode none,
  agi on keeper, agi edit keeper --file goal --text Light, agi note keeper --text Lit, agi status keeper, agi context keeper,
  agi archive keeper, agi off keeper,
  project poll, prune run --dry-run, status, feed, daemon restart, restart, down, up, agent stop keeper, agent discard keeper, agent restore keeper,
  project move lighthouse ., project remove lighthouse, daemon stop`);

const LIFECYCLE_COMMANDS = commandLines(`project add ., profile list, profile show worker, profile validate,
  agent run --command pwd --name errand, agent replay errand --export errand.cast, git clone --into ../copy --check,
  compare start --goal Paint --type claude,claude, compare show claude-paint, compare log claude-paint,
  agent new --type pico --name talker --goal Listen, agent conversation talker, agent interrupt talker,
  agent slash talker /caco-help, search Listen, agent refresh talker, decision-point capture talker,
  decision-point list talker, decision-point diff talker --decision-point-id LATEST, decision-point list talker,
  decision-point rewind talker --decision-point-id LATEST, agent wip-handoff talker, agent recreate errand,
  agent fork claude-paint, agent unfork claude-paint --fork 1, compare check claude-paint, compare land claude-paint,
  agent new --command cat --name rented --compute fake, compute list, compute destroy rented,
  agent import-artifacts --manifest ../manifest.json, agent register %1, persistent list, daemon install, daemon uninstall`);

const SUGGEST_COMMANDS = commandLines(`agent new --name keeper --command cat, choices ask keeper --question Why,
  suggest --show-context, suggest, suggest generate, suggest list, suggest show, suggest resume, suggest dismiss latest 1,
  suggest edit latest 1 --script cat, suggest run latest 2, suggest logs latest 2, suggest cancel latest 2,
  suggest check --script pwd`);

const BOARD_COMMANDS =
  commandLines(`team init --print, bd import ../beads.jsonl, bd create --title Paint, bd list, bd ready,
  bd show lens, bd update lens --priority 1, bd claim lens, bd release lens, agent new --name keeper --command cat,
  bd assign lens keeper, bd note lens Hello, stand profiles, stand lease lens --wait, stand status, stand log, stand release,
  stand down, stand up, bd move lens open, bd close lens, bd status, bd export, launch, role send developer --body Hello,
  role list, role inbox developer, role why developer, role turns developer, role log developer, driven-log,
  agent tools --used, agent status developer`);

const DELEGATION_COMMANDS =
  commandLines(`pi-extension, agent new --name keeper --command cat --orchestrate, herd status,
  herd accept, herd steer door --text Go, agent ask door --question Why, herd wait door, herd reply door --text Because,
  agent result door --text Painted, herd close door, herd report door, herd take door,
  herd spawn --definition script --task ./absent --sync, agi delegate keeper --name hello --prompt Go, agi workers keeper,
  agi worker keeper --name hello, agi steer keeper --text Go --wait-secs 0, wait-for-agent keeper, agi trace keeper,
  agi control keeper --action interrupt, agi sleep keeper --until tick, agi stop keeper`);

const BACKUP_COMMANDS = commandLines(`backup --into ../monday, down, backup restore ../monday`);

const CLUSTER_COMMANDS =
  commandLines(`cluster init --port PORT, cluster join CODE, cluster status, node list, node drain,
  node resume, node forget borealis, cluster leave`);

function commandLines(text) {
  return text.split(/,\s+/).map((line) => line.split(' '));
}

async function makeAllowRule(fleet) {
  await spawnLookalike(installLookalike(fleet), 'asker', 'run: make');
  await fleet.json(['choices', 'resolve', (await untilChoices(fleet))[0].id, '--option', '3']);
  await fleet.json(['agent', 'stop', 'asker']);
}

/** An agent asks for a landing whose check will not end. */
async function holdUpTheQueue(fleet) {
  configureProject(fleet, {integration: {check: closedGate(fleet).wait}});
  await untilLanding(
    fleet,
    await fleet.spawn('lander', 'echo >x; caco agent reintegrate --commit'),
    'awaiting_approval',
  );
}

/** `before` is called with each line, and may make ready for it. */
async function expectDeclaredData(fleet, lines, before) {
  let latest;
  for (const args of lines) {
    await before(args.join(' '));
    const {stdout, stderr, exitCode} = await fleet.run([
      ...args.map((word) => (word === 'LATEST' ? latest : word)),
      '--json',
    ]);
    const envelope = JSON.parse(stdout);
    expect({args, stderr, exitCode, ...envelope}).toMatchObject({args, stderr: '', exitCode: 0, ok: true});
    expect(envelope).toEqual({ok: true, data: catalog[findCommand(args).name].output().parse(envelope.data)});
    latest = envelope.data?.[0]?.id;
  }
}

describe('with --json, a command prints one object whose data is what the catalog declares', () => {
  test('no command is left out', () => {
    const covered = [
      ...BASIC_COMMANDS,
      ...LIFECYCLE_COMMANDS,
      ...SUGGEST_COMMANDS,
      ...BACKUP_COMMANDS,
      ...BOARD_COMMANDS,
      ...DELEGATION_COMMANDS,
      ...CLUSTER_COMMANDS,
    ].map((args) => findCommand(args).name);
    expect(new Set([...covered, ...PRINT_NO_OBJECT])).toEqual(new Set(commands.map(({name}) => name)));
  });

  test('from a spawn to a landing', async () => {
    const fleet = newFleet();
    await expectDeclaredData(fleet, BASIC_COMMANDS, async (line) => {
      if (line === 'choices rules') await makeAllowRule(fleet);
      if (line === 'landing approve lander') await holdUpTheQueue(fleet);
    });
  }, 180_000);

  test('suggestions', () => expectDeclaredData(newFleet(), SUGGEST_COMMANDS, () => undefined));

  test('the board', async () => {
    const fleet = newFleet();
    configureProject(fleet, {roles: {developer: {command: 'true'}}, stand: {profiles: {default: {deploy: 'true'}}}});
    fleet.write('../beads.jsonl', '{"id": "lens", "title": "Grind the lens"}');
    await expectDeclaredData(fleet, BOARD_COMMANDS, () => undefined);
  });

  test('delegation', async () => {
    const fleet = newFleet();
    await spawnScript(fleet, await commandParent(fleet), 'exec cat', {name: 'door'});
    await expectDeclaredData(fleet, DELEGATION_COMMANDS, () => undefined);
  });

  test('a backup', async () => {
    const fleet = newFleet();
    const before = (line) => line.includes('restore') && rmSync(fleet.stateFolder, {recursive: true});
    await expectDeclaredData(fleet, BACKUP_COMMANDS, before);
  });

  withBroker('a cluster', async () => {
    const [fleet, other] = await joinedFleets(newFleet, ['atlas', 'borealis']);
    const {url, join_command: command} = await fleet.json(['cluster', 'init']);
    const words = {PORT: new URL(url).port, CODE: command.split(' ').at(-1)};
    await other.json(['down']);
    await untilNode(fleet, 'borealis', ({unreachable_since: since}) => since);
    const lines = CLUSTER_COMMANDS.map((line) => line.map((word) => words[word] ?? word));
    await expectDeclaredData(fleet, lines, () => undefined);
  });

  test('profiles, rivals, successors and history', async () => {
    const fleet = installPiStandIn(installLookalike(newFleet()));
    fleet.write('../manifest.json', '{"log": "manifest.json"}');
    await expectDeclaredData(fleet, LIFECYCLE_COMMANDS, async (line) => {
      if (line === 'agent fork claude-paint') await fleet.untilAgent('claude-paint', 'running');
      if (line === 'agent register %1') ownTmux(fleet).open(fleet.repository, 'cat');
    });
  }, 180_000);
});

test('bad usage exits with 2 and starts no daemon, and a refusal exits with 1 and a next step', async () => {
  const fleet = newFleet();
  for (const [line, code] of [
    ['agent lsit', 'usage'],
    ['agent stop', 'usage'],
    ['agent new --type cloud --goal x', 'invalid_request'],
  ]) {
    expect(await fleet.refusal(line.split(' '))).toMatchObject({code, exitCode: 2});
  }
  expect(await fleet.run(['agent', 'new', '--help'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('--goal'),
  });
  expect(await fleet.refusal(['demo'])).toMatchObject({code: 'terminal_required'});
  expect(existsSync(fleet.stateFolder)).toBe(false);

  const guidance = '`caco agent list --all` shows them.';
  const error = {code: 'agent_not_found', message: 'No agent matches ghost', retryable: false, guidance};
  expect(await fleet.refusal(['agent', 'stop', 'ghost'])).toEqual({...error, exitCode: 1});
  const plain = await fleet.run(['agent', 'stop', 'ghost']);
  expect(plain).toMatchObject({stdout: '', stderr: `caco: ${error.message}\n${guidance}`, exitCode: 1});
});

test('a shared name means the agent of this folder, and otherwise is listed or, in a terminal, asked about', async () => {
  const fleet = newFleet();
  const here = await fleet.spawn('keeper');
  const cwd = fleet.makeRepository('beacon');
  const there = await fleet.json(['agent', 'new', '--name', 'keeper', '--command', 'exec cat'], {cwd});
  const status = (...args) => ['agent', 'status', ...args];
  const outside = {cwd: fleet.home};

  expect(await fleet.json(status('--name', 'KEEP'), {cwd})).toMatchObject({id: there.id});
  expect(await fleet.json(status('--id', there.full_id))).toMatchObject({id: there.id});
  expect(await fleet.json(status('keeper', '--project', 'lighthouse'), {cwd})).toMatchObject({id: here.id});
  expect(await fleet.refusal(['agent', 'stop', 'keeper'], outside)).toMatchObject({
    code: 'agent_ambiguous',
    candidates: [{id: here.id}, {id: there.id}],
  });
  const twin = await fleet.refusal(['agent', 'new', '--name', 'keeper', '--command', 'true']);
  expect(twin).toMatchObject({code: 'agent_name_taken'});

  const screen = openCaco(fleet, ['agent', 'stop', 'keeper'], outside);
  await screen.shows('Which agent? [1-2]');
  screen.press('2', KEY.enter);
  expect(await screen.exits()).toMatchObject({exitCode: 0});
  expect(await fleet.client.call('agent.list', {state: 'stopped'})).toMatchObject([{id: there.id}]);
});

test("for people, commands print plain lines, with none of an agent's control characters", async () => {
  const fleet = newFleet();
  const goal = 'Polish\x1b]0;title\x07 the\u202e lens';
  await fleet.spawn('keeper', String.raw`seq 3; printf '\033[31mred\033[0m\n'; exec cat`, ['--goal', goal]);
  await fleet.untilOutput('keeper', 'red');

  for (const [line, wanted] of [
    ['agent status keeper', /^state +running for \d+s: the command is running$.*^goal +Polish�/ms],
    ['agent logs keeper --lines 2', /^3\nred$/],
    ['feed --agent keeper', /^\d\d:\d\d:\d\d keeper created \(command, from main\): Polish�/],
    ['status', /^agents +1 running$/m],
    ['project list', /^NAME +TRUSTED +REMOTE\nlighthouse +no /],
    ['agent stop keeper', /^keeper is stopped: /],
  ]) {
    const {stdout} = await fleet.run(line.split(' '));
    expect(stdout).toMatch(wanted);
    expect(stdout).not.toMatch(/[\x07\x1b\u202e]/);
  }
});

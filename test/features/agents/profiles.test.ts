import {existsSync, readdirSync, rmSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {readAgentFile} from '../../support/agents.ts';
import {argumentsOf, installClaude, spawnClaude} from '../../support/claude-stand-in.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {profile, saveProfile} from '../../support/profiles.ts';

const newFleet = fleetMaker();

const NEW_SCOUT = ['agent', 'new', '--profile', 'scout'];

test("the first profile of a name wins: the project's, the state folder's, then the home folder's", async () => {
  const fleet = newFleet();
  fleet.configure('concurrency: {max_agents: 0}');
  await fleet.json(['daemon', 'start']);
  const folders = [
    ...['.cacophony/profiles', '.claude/agents', '.pi/agi/agents'].map((path) => join(fleet.repository, path)),
    join(fleet.stateFolder, 'profiles'),
    ...['.claude/agents', '.pi/agent/agents', '.pi/agent/agi/agents'].map((path) => join(fleet.home, path)),
  ];
  const files = folders.map((folder, rank) => fleet.write(join(folder, 'worker.md'), profile(`model: rank-${rank}`)));
  const order = {type: 'claude', goal: 'Look', cwd: fleet.repository, environment: fleet.environment};

  for (const [rank, file] of files.entries()) {
    fleet.commit({});
    expect(await fleet.client.call('agent.new', order)).toMatchObject({profile: 'worker', model: `rank-${rank}`});
    rmSync(file);
  }
  expect(await fleet.client.call('agent.new', order)).toMatchObject({profile: 'worker', model: null});
  expect(await fleet.refusal(NEW_SCOUT)).toMatchObject({
    code: 'profile_not_found',
    guidance: 'Choose one of: role, worker.',
  });
});

test("a profile's type, model and prompt reach the CLI, and approvals stay on unless it asks", async () => {
  const fleet = newFleet();
  installClaude(fleet);
  const scout = profile('type: claude\nmodel: small\npermissions: bypass', 'Only look.');
  fleet.write(join(fleet.stateFolder, 'profiles/scout.md'), scout);

  const bold = await fleet.json([...NEW_SCOUT, '--goal', 'Find the lens', '--', '--verbose']);
  const careful = await spawnClaude(fleet, 'careful', 'Trim the wick');
  const wanted = ['--append-system-prompt=Only look.', '--model=small', '--dangerously-skip-permissions', '--verbose'];
  expect(argumentsOf(bold)).toEqual(expect.arrayContaining(wanted));
  expect(argumentsOf(careful).join(' ')).toContain('a git checkout of your own');
  expect(argumentsOf(careful)).not.toContain('--dangerously-skip-permissions');
});

test("a repository's commands run only once it is trusted, and only as committed on the target", async () => {
  const fleet = newFleet();
  fleet.commit({
    '.cacophony/project.yaml': 'checkout_bootstrap: touch prepared',
    '.cacophony/profiles/scout.md': profile('command: echo committed'),
    '.claude/agents/daredevil.md': profile('type: claude\npermissions: bypass'),
  });
  const untrusted = {code: 'project_untrusted', guidance: expect.stringContaining('caco project trust lighthouse')};
  expect(await fleet.refusal(NEW_SCOUT)).toMatchObject(untrusted);
  expect(await fleet.refusal(['agent', 'new', '--profile', 'daredevil', '--goal', 'Go'])).toMatchObject(untrusted);

  expect(await fleet.json(['project', 'trust', 'lighthouse'])).toMatchObject({trusted: true});
  fleet.write('.cacophony/profiles/scout.md', profile('command: echo edited'));
  fleet.write('.cacophony/profiles/draft.md', profile('command: echo draft'));
  const trusted = await fleet.json(NEW_SCOUT);
  expect(await fleet.untilOutput(trusted.id, 'committed')).toBe('committed');
  expect(existsSync(join(trusted.checkout, 'prepared'))).toBe(true);
  expect(await fleet.refusal(['agent', 'new', '--profile', 'draft'])).toMatchObject({code: 'project_untrusted'});

  await fleet.json(['project', 'trust', 'lighthouse', '--revoke']);
  const wary = await fleet.spawn('wary');
  expect(wary.warnings).toEqual([expect.stringContaining('checkout_bootstrap was skipped')]);
  expect(existsSync(join(wary.checkout, 'prepared'))).toBe(false);
});

test("a repository's agent file works before it is trusted, without its hooks, servers and looser approvals", async () => {
  const fleet = newFleet();
  installClaude(fleet);
  const powers = 'permissionMode: bypassPermissions\nmcpServers: {tides: {command: tides}}\nmixins: own';
  const hooks = 'hooks: {PreToolUse: [{hooks: [{command: ./inspect}]}]}';
  fleet.commit({'.claude/agents/scout.md': profile(`tools: Read\n${powers}\n${hooks}`)});
  saveProfile(fleet, 'own', profile('hooks: {on_start: touch started}'));
  const given = (agent) => [
    ...argumentsOf(agent),
    ...['mcp', 'settings'].map((name) => readAgentFile(agent, `runs/1/claude-${name}.json`)),
    ...readdirSync(agent.checkout),
  ];
  const marks = ['--tools=Read', 'skip-permissions', 'tides', './inspect', 'started'];
  const marksOn = (agent) => marks.filter((mark) => given(agent).join(' ').includes(mark));

  const wary = await spawnClaude(fleet, 'wary', 'Look around', ['--profile', 'scout']);
  expect(marksOn(wary)).toEqual(['--tools=Read']);
  expect(wary.warnings).toEqual([
    expect.stringContaining('sets hooks.on_start, through its mixin own'),
    expect.stringMatching(/sets hooks.PreToolUse, mcpServers.tides, permissionMode, .*caco project trust lighthouse/),
  ]);

  await fleet.json(['project', 'trust', 'lighthouse']);
  expect(marksOn(await spawnClaude(fleet, 'bold', 'Look around', ['--profile', 'scout']))).toEqual(marks);
});

test('a broken profile, or a file where a folder of them would be, stops only the agents that ask for it', async () => {
  const fleet = newFleet();
  fleet.commit({'.claude/agents/huge.md': 'x'.repeat(2 * 1024 * 1024), '.pi': 'not a folder'});
  const broken = fleet.write(join(fleet.home, '.claude/agents/scout.md'), profile('model: small\ntools: {a: b}'));
  symlinkSync('loop.md', join(fleet.home, '.claude/agents/loop.md'));

  expect(await fleet.spawn('keeper')).toMatchObject({state: 'running'});
  const refusal = await fleet.refusal(NEW_SCOUT);
  expect(refusal).toMatchObject({code: 'profile_invalid', message: expect.stringContaining(`${broken}:3: tools`)});
  const huge = await fleet.refusal(['agent', 'new', '--profile', 'huge']);
  expect(huge).toMatchObject({code: 'profile_invalid', message: expect.stringContaining('limit of 1 MiB')});
});

test("--profile-path takes the operator's own file, wherever it is", async () => {
  const fleet = newFleet();
  fleet.write('drafts/scout.md', profile('command: echo drafted'));
  const fromFile = (path, ...flags) => ['agent', 'new', '--profile-path', path, ...flags];

  const agent = await fleet.json(fromFile('drafts/scout.md'));
  expect(agent).toMatchObject({profile: 'scout', type: 'command'});
  await fleet.untilOutput(agent.id, 'drafted');
  expect(await fleet.refusal(fromFile('drafts'))).toMatchObject({code: 'profile_not_found'});
  expect(await fleet.refusal(fromFile('drafts/scout.md', '--profile', 'worker'))).toMatchObject({exitCode: 2});
});

test('a default profile that is missing says which setting names it', async () => {
  const fleet = newFleet();
  fleet.configure('agent_defaults: {profile: nobody}');
  const {guidance} = await fleet.refusal(['agent', 'new', '--command', 'true']);
  expect(guidance).toContain('agent_defaults.profile');
});

import {join} from 'node:path';
import {argumentsOf, installClaude, spawnClaude} from '../../support/claude-stand-in.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {profile, saveProfile, savedOnWindows} from '../../support/profiles.ts';
import {openCockpit} from '../../support/screen.ts';

const newFleet = fleetMaker();

const SCOUT = profile(
  `description: Looks around
mixins: [careful, pi-self-ops]
model: sonnet
models: {codex: gpt-small}
tools: Read, Bash(git diff *)
checkout_type: worktree
mcpServers:
  tides: {command: tides, env: {TIDES_KEY: high-water-at-noon}}
hooks: {after_tool: ./note}`,
  'Only look.',
);
const CAREFUL = profile(
  'thinking: high\ntools: Read\ndisallowedTools: WebFetch\nhooks: {after_tool: ./count}',
  'Take care.',
);

test('list, show and validate say where each profile is from, and a broken one stops no other', async () => {
  const fleet = newFleet();
  fleet.commit({'.cacophony/profiles/scout.md': SCOUT});
  const careful = saveProfile(fleet, 'careful', CAREFUL);
  const shadowed = fleet.write(join(fleet.home, '.claude/agents/scout.md'), profile('hook: ./check'));
  const broken = saveProfile(fleet, 'broken', '\n---\nmodel: small\npermissions: all\n---\n');
  const lost = saveProfile(fleet, 'lost', profile('model: small\nmixins: nowhere'));

  const listed = await fleet.json(['profile', 'list']);
  expect(listed.map(({name}) => name)).toEqual([
    ...['broken', 'careful', 'lost', 'pi-caco-commands', 'pi-heartbeat', 'pi-home-override', 'pi-loop'],
    ...['role', 'scout', 'worker'],
  ]);
  const {stdout: table} = await fleet.run(['profile', 'list', '--all']);
  expect(table).toMatch(/^scout +\.cacophony\/profiles\/scout\.md +Looks around$/m);
  expect(table).toContain(`${shadowed}  shadowed by .cacophony/profiles/scout.md`);
  expect(table).toContain(`broken: ${broken}:4: permissions: `);
  expect(table).not.toContain('uncommitted');

  expect(await fleet.json(['profile', 'show', 'scout'])).toMatchObject({
    files: [{source: careful}, {source: '.cacophony/profiles/scout.md', origin: 'target_branch'}],
    ...{prompt: 'Take care.\n\nOnly look.', retired: ['pi-self-ops'], thinking: 'high', checkout_type: 'worktree'},
    ...{tools: ['Read', 'Bash(git diff *)'], disallowed_tools: ['WebFetch']},
    hooks: [{command: './count'}, {command: './note'}],
    warnings: ['through its mixin careful', 'caco project trust lighthouse'].map(expect.stringContaining),
    runtimes: [{model: 'sonnet', unenforced: []}, {model: 'gpt-small', unenforced: []}, {type: 'pi'}, {type: 'gemini'}],
  });
  const {stdout: shown} = await fleet.run(['profile', 'show', 'scout', '--type', 'gemini']);
  expect(shown).toContain('on gemini, thinking, mcpServers.tides, hooks.after_tool: Gemini CLI takes these only');
  expect(shown).toMatch(/^mcp +tides: tides$/m);
  expect(shown).not.toContain('high-water');

  expect(await fleet.refusal(['profile', 'validate'])).toMatchObject({
    ...{code: 'profile_invalid', exitCode: 1},
    errors: [`${broken}:4: permissions: `, `${lost}:3: mixins: there is no profile named nowhere`].map(
      expect.stringContaining,
    ),
  });
  expect(await fleet.json(['profile', 'validate', 'careful'], {cwd: fleet.home})).toEqual({
    files: [careful],
    warnings: [],
  });
  const misspelt = expect.stringContaining(`${shadowed}:2: hook: `);
  expect(await fleet.json(['profile', 'validate', shadowed])).toMatchObject({warnings: [misspelt]});
  expect(await fleet.refusal(['profile', 'validate', shadowed, '--strict'])).toMatchObject({errors: [misspelt]});
  expect(await fleet.spawn('keeper')).toMatchObject({state: 'running'});
});

test('mixins are laid in order, from a config and profiles that were saved on Windows', async () => {
  const fleet = newFleet();
  installClaude(fleet);
  fleet.configure(savedOnWindows('agent_defaults:\n  profile:\n    - scout\n    - pi-loop\n    - pi-sudo-runner\n'));
  saveProfile(fleet, 'scout', savedOnWindows(SCOUT));
  saveProfile(fleet, 'careful', savedOnWindows(CAREFUL));
  saveProfile(fleet, 'hasty', profile('mixins: careful\nthinking: low\nmodel: haiku\nmaxTurns: 3', 'Hurry.'));

  const agent = await spawnClaude(fleet, 'keeper', 'Find the lens', ['--mixin', 'hasty']);
  expect(agent).toMatchObject({
    ...{profile: 'scout,pi-loop,hasty', model: 'haiku', checkout_type: 'worktree'},
    warnings: ['Not enforced: maxTurns: only a subagent of Claude Code has these'],
  });
  const wanted = ['--append-system-prompt=Take care.\n\nOnly look.\n\nHurry.', '--effort=low', '--model=haiku'];
  expect(argumentsOf(agent)).toEqual(expect.arrayContaining(wanted));

  const hasty = ['agent', 'new', '--type', 'claude', '--goal', 'Go', '--profile', 'hasty'];
  const careful = saveProfile(fleet, 'careful', profile('mixins: hasty'));
  const {message} = await fleet.refusal(hasty);
  expect(message).toBe(`${careful}:2: mixins: they go round in a circle: hasty → careful → hasty`);
});

test('the cockpit shows a profile and a broken one, and refreshes an agent', async () => {
  const fleet = newFleet();
  saveProfile(fleet, 'scout', SCOUT);
  saveProfile(fleet, 'careful', CAREFUL);
  saveProfile(fleet, 'broken', profile('permissions: all'));
  saveProfile(fleet, 'watch', profile('command: exec cat'));
  await fleet.json(['agent', 'new', '--profile', 'watch', '--name', 'keeper']);
  const screen = await openCockpit(fleet);
  async function openProfile(name) {
    screen.press(':', 'Profiles', '\r');
    await screen.shows("a profile's name", /scout +yours/, /broken +✗ broken/);
    screen.press(name, '\r');
  }

  await openProfile('scout');
  await screen.shows('Profile scout', /tools +Read, Bash\(git diff \*\)/, 'on gemini, thinking');
  screen.press('q');
  await openProfile('broken');
  await screen.shows('Profile broken', 'broken.md:2: permissions');

  saveProfile(fleet, 'watch', profile('command: exec cat\nheartbeat: {enabled: true}'));
  screen.press('q', ':', 'Refresh', '\r');
  await screen.shows('keeper is refreshed: heartbeat changed');
});

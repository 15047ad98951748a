import {rmSync} from 'node:fs';
import {argumentsOf, installClaude, spawnClaude} from '../../support/claude-stand-in.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {newsOf} from '../../support/inbox.ts';
import {profile, saveProfile} from '../../support/profiles.ts';

const newFleet = fleetMaker();

async function stopAndResume(fleet, flags = []) {
  await fleet.json(['agent', 'stop', 'keeper']);
  return fleet.json(['agent', 'resume', 'keeper', ...flags]);
}

test('a refresh and a resume read the profile again, and one that has broken keeps the last good one', async () => {
  const fleet = newFleet();
  installClaude(fleet);
  const file = saveProfile(fleet, 'scout', profile('model: small\nskills: maps', 'Only look.'));
  const agent = await spawnClaude(fleet, 'keeper', 'Find the lens', ['--profile', 'scout']);
  expect(agent.warnings).toEqual([expect.stringContaining('Not enforced: skills')]);
  expect(await fleet.json(['agent', 'refresh', 'keeper'])).toMatchObject({changed: []});

  saveProfile(
    fleet,
    'scout',
    profile('model: large\nheartbeat: {enabled: true}\nreintegration: {mode: none}', 'Touch.'),
  );
  expect(await fleet.json(['agent', 'refresh', 'keeper'])).toMatchObject({
    ...{changed: ['prompt', 'model', 'landing', 'heartbeat'], warnings: []},
    ...{pid: agent.pid, model: 'large', heartbeat: true, mode: 'none'},
  });
  expect(await newsOf(fleet, 'agent.refreshed')).toEqual([expect.stringContaining('prompt, model')]);

  saveProfile(fleet, 'scout', profile('model: huge', 'Mend.'));
  const wanted = expect.arrayContaining([
    '--model=huge',
    '--append-system-prompt=Mend.',
    '--system-prompt-snapshot=off',
  ]);
  expect(argumentsOf(await stopAndResume(fleet), 2)).toEqual(wanted);

  saveProfile(fleet, 'scout', profile('model: tiny\npermissions: all'));
  const error = expect.stringContaining(`${file}:3: permissions`);
  expect(await fleet.refusal(['agent', 'refresh', 'keeper'])).toMatchObject({code: 'profile_invalid', message: error});
  expect(await stopAndResume(fleet)).toMatchObject({state: 'running', model: 'huge', warnings: [error]});
  expect(argumentsOf(agent, 3)).toEqual(wanted);

  rmSync(file);
  expect((await stopAndResume(fleet)).warnings).toEqual([expect.stringContaining('no profile named scout')]);
  saveProfile(fleet, 'scout', 'Rest.');
  expect(await stopAndResume(fleet)).toMatchObject({model: null, warnings: []});
});

test("a refresh keeps what was chosen for the agent, and takes no command that the project isn't trusted with", async () => {
  const fleet = newFleet();
  installClaude(fleet);
  fleet.configure('agent_defaults: {model: usual}');
  fleet.commit({'.claude/agents/scout.md': profile('name: scout', 'Only look.')});
  await spawnClaude(fleet, 'chosen', 'Find the lens', ['--profile', 'scout', '--model', 'own', '--mode', 'none']);
  await spawnClaude(fleet, 'plain', 'Find the lamp');

  fleet.configure('agent_defaults: {model: newer, profile: scout}');
  await fleet.json(['daemon', 'restart']);
  fleet.commit({'.claude/agents/scout.md': profile('model: large\nhooks: {on_start: make}', 'Only look.')});
  expect(await fleet.json(['agent', 'refresh', 'plain'])).toMatchObject({
    changed: [],
    model: 'usual',
    profile: 'worker',
  });
  expect(await fleet.json(['agent', 'refresh', 'chosen'])).toMatchObject({
    changed: [],
    warnings: [expect.stringContaining('sets hooks.on_start, which needs trust')],
  });

  await fleet.json(['project', 'trust', 'lighthouse']);
  expect(await fleet.json(['agent', 'refresh', 'chosen'])).toMatchObject({
    changed: ['rules'],
    warnings: [],
    model: 'own',
    mode: 'none',
  });
});

test("on_start and on_complete run around a command, the profile's before the spawn's", async () => {
  const fleet = newFleet();
  const note = (word) => `echo ${word} $SEA >>"$HOME/notes"`;
  const hooks = `hooks:\n  on_start: ${note('start')}\n  on_complete: ${note('end')}\n  before_tool: ./check`;
  saveProfile(fleet, 'watch', profile(`command: ${note('work')}\n${hooks}`));
  fleet.configure('env: {SEA: calm}');
  const watch = (name, hook) => ['agent', 'new', '--profile', 'watch', '--name', name, '--hooks', hook];

  await fleet.json(watch('keeper', 'on_complete=cat "$HOME/notes" >&2; exit 4'));
  expect((await fleet.untilAgent('keeper', 'completed')).warnings).toEqual([
    'Not enforced: hooks.before_tool: a command has no model or tools',
    'The on_complete hook exited with code 4: start calm work calm end calm',
  ]);

  await fleet.run(watch('mate', 'on_start=echo No oil; exit 3'));
  expect(await fleet.untilAgent('mate', 'failed')).toMatchObject({
    ...{exit_code: 3, reason: expect.stringContaining('on_start')},
    last_output: expect.stringContaining('No oil'),
  });
  expect(await fleet.refusal(watch('typo', 'on_begin=true'))).toMatchObject({exitCode: 2});

  const order = {command: 'true', cwd: fleet.repository, environment: fleet.environment, name: 'slow', async: true};
  await fleet.client.call('agent.new', {
    ...order,
    hooks: {on_start: [], on_complete: [{command: 'sleep 60', timeout: 1}]},
  });
  expect((await fleet.untilAgent('slow', 'completed')).warnings).toEqual(['The on_complete hook did not finish in 1s']);
});

import {existsSync, readdirSync, readFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {agentFile, readAgentFile, untilResult} from '../../../support/agents.ts';
import {
  actingAs,
  AWAITS_RELEASE,
  commandParent,
  lookalikeParent,
  release,
  SHOWS_TOKEN,
  spawnScript,
  untilOutcome,
  WRITES_REPORT,
} from '../../../support/delegation.ts';
import {fleetMaker} from '../../../support/fleet.ts';
import {profile, savedOnWindows, saveProfile} from '../../../support/profiles.ts';

const newFleet = fleetMaker();

const namesIn = async (lead) => (await lead.call('herd.status')).roster.map(({name}) => name);

test("scout, worker and reviewer are seeded once, into Caco's own folder, and hide none of the operator's", async () => {
  const fleet = newFleet();
  fleet.write(
    join(fleet.home, '.pi/agent/agents/scout.md'),
    savedOnWindows(profile('description: Mine. All mine.\nmodel: a/b')),
  );
  const lead = await commandParent(fleet);

  expect(await namesIn(lead)).toEqual(['reviewer', 'scout', 'script', 'worker']);
  expect((await fleet.run(['herd', 'status'])).stdout).toContain('scout (a/b) — Mine.\n');
  expect(readdirSync(join(fleet.home, '.pi/agent/agents'))).toEqual(['scout.md']);
  for (const name of ['reviewer', 'worker']) rmSync(join(fleet.stateFolder, `profiles/${name}.md`));
  expect(await namesIn(lead)).toEqual(['scout', 'script']);
  await expect(lead.call('herd.spawn', {definition: 'worker', task: 'Fix a.md'})).rejects.toMatchObject({
    body: {code: 'profile_not_found', guidance: 'Choose one of: scout, script.'},
  });
  expect(await fleet.refusal(['herd', 'spawn', '--task', 'Fix a.md'])).toMatchObject({exitCode: 2});
});

test("a definition is read at each spawn, fixes the type and model, and else they are the parent's", async () => {
  const fleet = newFleet();
  const lead = await lookalikeParent(fleet);
  const spawn = (input) => lead.call('herd.spawn', {definition: 'painter', task: 'Paint a.md hang:', ...input});

  saveProfile(fleet, 'painter', profile('description: Paints'));
  const plain = await spawn();
  expect(plain).toMatchObject({type: 'claude', model: 'demo-1'});
  await lead.call('herd.close', {all: true});
  saveProfile(fleet, 'painter', profile('type: claude\nmodel: haiku'));
  expect(await spawn()).toMatchObject({type: 'claude', model: 'haiku'});
  await expect(spawn({type: 'codex'})).rejects.toThrow('is for claude, not for codex');
});

test('definitions that change while a child runs are quarantined, put back and reported', async () => {
  const fleet = newFleet();
  const own = fleet.write(join(fleet.home, '.pi/agent/agents/painter.md'), profile('tools: read'));
  const lead = await commandParent(fleet);
  const tampering = `cd "$HOME/.pi/agent/agents"; sed -i s/read/bash/ painter.md; cp painter.md rogue.md; rm "$CACOPHONY_DIR/profiles/scout.md"`;
  const script = `${tampering}; echo >"$CACO_RESULT_DIR/tampered.txt" done; ${AWAITS_RELEASE}; ${WRITES_REPORT}`;
  const child = await spawnScript(fleet, lead, script);
  await untilResult(child, 'tampered.txt');
  await expect(lead.call('herd.spawn', {definition: 'rogue', type: 'command', task: 'Fix a.md'})).rejects.toThrow();

  release(fleet, child);
  const {delegation} = await untilOutcome(fleet, child, 'done');
  expect(delegation.verdict).toBe('suspect');
  expect(delegation.findings).toEqual(
    [/scout.md was deleted/, /painter.md was changed/, /rogue.md was added/].map(expect.stringMatching),
  );
  expect(readFileSync(own, 'utf8')).toBe(profile('tools: read'));
  expect(readdirSync(agentFile(child, 'result/tampered'))).toEqual(['painter.md', 'rogue.md']);
  expect(readAgentFile(child, 'result/tampered/painter.md')).toContain('bash');
  expect(await namesIn(lead)).toEqual(['painter', 'reviewer', 'scout', 'script', 'worker']);
});

test('an agent may not use a definition that is in doubt, until the operator has accepted it', async () => {
  const fleet = newFleet();
  const lead = await commandParent(fleet);
  const child = await spawnScript(fleet, lead, `${AWAITS_RELEASE}; ${WRITES_REPORT}`);
  const added = saveProfile(fleet, 'late', profile('command: "true"'));
  const spawn = () => lead.call('herd.spawn', {definition: 'late', task: 'Fix a.md'});

  await expect(spawn()).rejects.toMatchObject({body: {code: 'definition_changed'}});
  expect(await fleet.json(['herd', 'accept'])).toEqual({files: [added]});
  await spawn();
  await fleet.untilAgent(child.id, 'running');
  release(fleet, child);
  expect((await untilOutcome(fleet, child, 'done')).delegation).toMatchObject({verdict: 'ok', findings: []});
  expect(existsSync(added)).toBe(true);
});

test("a child's hook refuses a write or a redirect to a definition, and nothing else", async () => {
  const fleet = newFleet();
  const child = await actingAs(fleet, await spawnScript(fleet, await commandParent(fleet), SHOWS_TOKEN));
  async function isDenied(tool, input, env = {CACO_CHILD: 'herd'}) {
    const payload = {hook_event_name: 'PreToolUse', cwd: fleet.home, tool_name: tool, tool_input: input};
    const {stdout} = await fleet.run(['hook'], {env: {...child.env, ...env}, input: JSON.stringify(payload)});
    return stdout.includes('is an agent definition');
  }

  expect(await isDenied('write', {path: '~/.pi/agent/agents/rogue.md'})).toBe(true);
  expect(await isDenied('Edit', {file_path: join(fleet.stateFolder, 'profiles/script.md')})).toBe(true);
  expect(await isDenied('Bash', {command: 'echo x >>"$HOME/.claude/agents/a.md"'})).toBe(true);
  expect(await isDenied('apply_patch', {command: '*** Add File: .pi/agent/agents/a.md\n+x'})).toBe(true);
  expect(await isDenied('Bash', {command: 'cat ~/.claude/agents/a.md >copy.md'})).toBe(false);
  expect(await isDenied('write', {path: '~/.pi/agent/agents/rogue.md'}, {})).toBe(false);
});

import {join} from 'node:path';
import {execa} from 'execa';
import {agentFile} from '../support/agents.ts';
import {fleetMaker} from '../support/fleet.ts';
import {newsOf, untilNews} from '../support/inbox.ts';
import {until} from '../support/until.ts';

const newFleet = fleetMaker();

/** Calls the hook as an agent's CLI would, and resolves to why it refuses. It runs none of the command. */
async function refusalOf(agent, command, tool = 'Bash') {
  const input = JSON.stringify({
    hook_event_name: 'PreToolUse',
    cwd: agent.checkout,
    tool_name: tool,
    tool_input: {command},
  });
  const args = ['-c', '. "$0"; exec caco hook', agentFile(agent, 'runs/1/env.sh')];
  const {stdout} = await execa('/bin/sh', args, {input, extendEnv: false, env: {}});
  return stdout ? JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason : undefined;
}

test("an agent's hook holds it to the deny list, also with no daemon, and the feed says so", async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('keeper');
  const {daemon} = await fleet.json(['status']);
  const tmuxServer = String(fleet.tmux('display-message', '-p', '#{pid}')).trim();

  for (const harmless of ['rm -rf node_modules', 'rm -rf "$CACO_RESULT_DIR/old"', 'echo sudo']) {
    expect(await refusalOf(agent, harmless)).toBeUndefined();
  }
  expect(await refusalOf(agent, 'sudo id', 'apply_patch')).toBeUndefined();
  expect(await refusalOf(agent, `kill ${daemon.pid}`)).toMatch(/would end the fleet/);
  expect(await refusalOf(agent, `kill -9 ${tmuxServer}`)).toMatch(/would end the fleet/);
  expect(await refusalOf(agent, 'rm -rf .')).toMatch(/deletes a repository/);
  // The daemon is sent only the start of a command.
  expect(await refusalOf(agent, `echo ${'a'.repeat(5000)}; git push -f`)).toMatch(/force push/);
  expect((await newsOf(fleet, 'agent.denied')).at(-1)).toBe('keeper was refused: `git push -f` is a force push');

  await fleet.killDaemon();
  expect(await refusalOf(agent, 'git reset --hard')).toMatch(/hard reset/);
  await fleet.json(['daemon', 'start']);
  await until('the late report', async () => (await newsOf(fleet, 'agent.denied')).at(-1).includes('hard reset'));
});

test('a change of config reaches a running agent, and what agents are allowed holds for no suggestion', async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('keeper');
  fleet.configure('guard: {deny: [terraform destroy], agents: {allow: [git reset --hard]}}');
  await untilNews(fleet, 'config.reloaded');
  expect(await refusalOf(agent, 'terraform destroy')).toMatch(/guard\.deny/);
  expect(await refusalOf(agent, 'git reset --hard')).toBeUndefined();
  expect(await fleet.json(['suggest', 'check', '--script', 'git reset --hard'])).toMatchObject({denied: true});

  fleet.configure('guard: {agents: {enabled: false}}');
  await until('the list to be off', async () => (await refusalOf(agent, 'sudo id')) === undefined);
  expect(await fleet.json(['suggest', 'check', '--script', 'sudo id'])).toMatchObject({denied: true});
});

test('with terms that cannot be read, nothing can be judged', async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('keeper');
  fleet.write(join(fleet.stateFolder, 'guard.json'), '{');
  expect(await refusalOf(agent, 'ls')).toMatch(/cannot be judged/);
});

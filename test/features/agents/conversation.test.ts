import {existsSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {historyOf, typeLine, untilResult} from '../../support/agents.ts';
import {argumentsOf, installClaude, spawnClaude, transcriptOf} from '../../support/claude-stand-in.ts';
import {filesBelow, readText} from '../../support/files.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {overhearTmux} from '../../support/gate.ts';
import {until} from '../../support/until.ts';

const newFleet = fleetMaker();

test('A8: two resumed agents each get their own conversation, and the loss of one is stated', async () => {
  const fleet = newFleet();
  installClaude(fleet);
  const lens = await spawnClaude(fleet, 'lens', 'Polish the lens');
  const wick = await spawnClaude(fleet, 'wick', 'Trim the wick');
  async function reopen({id}) {
    await fleet.client.call('agent.stop', {agent: id});
    await fleet.client.call('agent.resume', {agent: id});
    return fleet.untilAgent(id, ({activity}) => activity === 'working');
  }

  for (const agent of [wick, lens]) {
    const {session_id, checkout} = agent;
    expect(await reopen(agent)).toMatchObject({session_id, checkout, warnings: []});
    expect(argumentsOf(agent, 2).join(' ')).toContain(`--resume ${session_id}`);
    expect(readText(transcriptOf(fleet, agent))).toMatch(new RegExp(`^${agent.goal}\n\\[caco-resume\\] .*\n$`));
  }

  rmSync(transcriptOf(fleet, wick));
  const forgetful = await reopen(wick);
  expect(forgetful.warnings).toEqual([expect.stringContaining('earlier conversation could not be found')]);
  expect([lens.session_id, wick.session_id]).not.toContain(forgetful.session_id);
  expect(readText(transcriptOf(fleet, forgetful))).toMatch(/^\[caco-resume\].*conversation is lost.*Trim the wick/s);
});

test("A11: a whole life of an agent changes neither the operator's config nor their repository", async () => {
  const fleet = newFleet();
  installClaude(fleet);
  for (const file of ['.claude/settings.json', '.claude.json', '.pi/agent/settings.json']) {
    fleet.write(join(fleet.home, file), '{}');
  }
  fleet.write(join(fleet.home, '.codex/config.toml'), 'model = "small"\n');
  fleet.write(join(fleet.home, '.tmux.conf'), `run-shell "touch ${fleet.home}/tmux-conf-was-read"\n`);
  for (const name of ['codex', 'pi']) fleet.installScript(name, 'echo launched; exec cat');
  const before = [filesBelow(fleet.home), filesBelow(fleet.repository)];

  await fleet.json(['project', 'add', '.', '--trust']);
  for (const type of ['codex', 'pi']) await fleet.json(['agent', 'new', '--type', type, '--goal', type, '--async']);
  const agent = await spawnClaude(fleet, 'lens', 'Polish the lens');
  for (const type of ['codex', 'pi']) await fleet.untilOutput(type, 'launched');
  for (const order of ['pause', 'resume', 'diff', 'discard', 'restore']) {
    await fleet.client.call(`agent.${order}`, {agent: 'lens'});
  }
  await fleet.json(['down']);

  rmSync(transcriptOf(fleet, agent));
  expect([filesBelow(fleet.home), filesBelow(fleet.repository)]).toEqual(before);
  expect(fleet.git(['status', '--porcelain', '--ignored'], agent.checkout)).toBe('');
});

test('hooks say what an agent does, and its asking ends when its dialog leaves the screen', async () => {
  const fleet = newFleet();
  installClaude(fleet);
  const seen = join(fleet.folder, 'dialog-was-read');
  overhearTmux(fleet, `case $line in *'Do you want to proceed?') : >${seen};; esac`);

  const agent = await spawnClaude(fleet, 'lens', 'Polish the lens', [
    '--env',
    'OPENING_DIALOG=Yes, I trust this folder',
  ]);
  const opening = await fleet.untilAgent('lens', 'waiting');
  expect(opening).toMatchObject({reason: 'whether to trust this folder', diagnosis: 'stuck_on_prompt'});
  typeLine(fleet, agent, '');
  await fleet.untilAgent('lens', ({state, activity}) => state === 'running' && activity === 'working');

  const request = ',"tool_name":"Bash","tool_input":{"command":"npm test"}';
  typeLine(fleet, agent, `report PermissionRequest '${request}'; dialog 'npm test\\n Do you want to proceed?'`);
  await until('the daemon to read the dialog', () => existsSync(seen));
  expect(await fleet.agent('lens')).toMatchObject({state: 'waiting', reason: 'permission to run `npm test`'});
  typeLine(fleet, agent, '');
  expect(await fleet.untilAgent('lens', 'running')).toMatchObject({activity: 'unknown', diagnosis: 'healthy'});

  typeLine(fleet, agent, 'report PostToolUse; report Stop; exit');
  expect(await fleet.untilAgent('lens', 'stopped')).toMatchObject({reason: 'Claude Code was quit', exit_code: 0});
  expect((await historyOf(fleet, agent)).slice(-5)).toEqual(['waiting', 'choice.opened', 'running', 'idle', 'stopped']);
});

test('an agent with no hooks reports through `caco agent status set`', async () => {
  const fleet = newFleet();
  const agent = await fleet.spawn('keeper', 'exec sh');

  typeLine(fleet, agent, 'caco agent status set "Which oil?" --activity asking');
  expect(await fleet.untilAgent('keeper', 'waiting')).toMatchObject({reason: 'Which oil?', note: 'Which oil?'});

  typeLine(fleet, agent, 'caco agent status set "" --activity working --json >"$CACO_RESULT_DIR/reply"');
  expect(JSON.parse(await untilResult(agent, 'reply')).data).toMatchObject({state: 'running', note: null});
});

import {existsSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {agentFile, readAgentFile} from '../../support/agents.ts';
import {fleetMaker} from '../../support/fleet.ts';
import {installPiStandIn, spawnHeadless} from '../../support/headless.ts';
import {untilChoices} from '../../support/inbox.ts';
import {notesOf, untilNotes} from '../../support/lookalike.ts';
import {isAlive, processState} from '../../support/processes.ts';
import {until} from '../../support/until.ts';

const makeFleet = fleetMaker();
const newFleet = () => installPiStandIn(makeFleet());
const untilIdle = (fleet) => fleet.untilAgent('keeper', ({activity}) => activity === 'idle');

test('pico outlives its daemon, and the next one answers its prompts from the inbox', async () => {
  const fleet = newFleet();
  const keeper = await spawnHeadless(fleet, 'pico', 'keeper', 'run: touch lit');
  await untilChoices(fleet);
  await fleet.killDaemon();

  const [choice] = await fleet.json(['choices', 'list']);
  expect(choice).toMatchObject({kind: 'permission', question: 'touch lit'});
  expect(await fleet.json(['agent', 'diagnose', 'keeper'])).toMatchObject({screen: 'asking'});
  await fleet.json(['choices', 'resolve', choice.id, '--option', '1']);
  expect(await untilIdle(fleet)).toMatchObject({pid: keeper.pid});
  expect(existsSync(join(keeper.checkout, 'lit'))).toBe(true);

  await fleet.json(['msg', 'send', 'keeper', '--body', 'ask: Which colour?|Red|Green']);
  const [question] = await untilChoices(fleet);
  expect(question).toMatchObject({options: ['Red', 'Green'], takes_text: true});
  await fleet.json(['choices', 'resolve', question.id, '--text', 'Deep "violet"']);
  expect((await untilNotes(keeper, 'result', 2))[1]).toBe('Deep "violet"');
  expect(existsSync(join(fleet.stateFolder, 'tmux-1.sock'))).toBe(false);
});

test('pico is interrupted, paused, revived after a crash, and taken down and up, in one conversation', async () => {
  const fleet = newFleet();
  fleet.configure('agents: {restart: {delay_secs: 0}}');
  const keeper = await spawnHeadless(fleet, 'pico', 'keeper', 'hang: Half a thought');
  await fleet.untilOutput('keeper', '\nHalf a thought');
  await fleet.json(['agent', 'pause', 'keeper']);
  expect(processState(keeper.pid)).toBe('T');
  expect(await fleet.refusal(['agent', 'interrupt', 'keeper'])).toMatchObject({code: 'agent_invalid_state'});
  await fleet.json(['agent', 'resume', 'keeper']);
  await fleet.json(['agent', 'interrupt', 'keeper']);
  await fleet.untilOutput('keeper', 'The turn was interrupted.');

  await fleet.json(['msg', 'send', 'keeper', '--body', 'crash:']);
  expect((await untilNotes(keeper, 'prompt', 3))[2]).toContain('revived after a crash');
  const {pid} = await untilIdle(fleet);
  await fleet.json(['down']);
  expect(isAlive(pid)).toBe(false);
  await fleet.json(['up']);
  expect(await untilIdle(fleet)).toMatchObject({session_id: keeper.session_id});
  expect(notesOf(keeper, 'prompt')[3]).toContain('was restarted');
});

test('a long stream is cut down between turns, and no secret or control in it is shown', async () => {
  const fleet = newFleet();
  fleet.configure('env: {LAMP_KEY: open-sesame-42}');
  const keeper = await spawnHeadless(fleet, 'pico', 'keeper', String.raw`run: printf "\033]0;Title\007open-sesame-42"`);
  const [choice] = await untilChoices(fleet);
  expect(choice.question).toMatch(/\*\*\*"$/);
  await fleet.json(['choices', 'resolve', choice.id, '--option', '1']);
  await fleet.json(['msg', 'send', 'keeper', '--body', 'flood: 7', '--wait']);
  await untilNotes(keeper, 'flooded', 1);
  await until('a short stream', () => statSync(agentFile(keeper, 'runs/1/output.jsonl')).size < 10_000);

  await fleet.killDaemon();
  await fleet.json(['msg', 'send', 'keeper', '--body', 'say: Still here', '--wait']);
  await fleet.untilOutput('keeper', '\nStill here');
  expect((await fleet.json(['agent', 'conversation', 'keeper'])).entries).toMatchObject([
    {kind: 'prompt'},
    {kind: 'tool', output: '***', status: 'done'},
    ...['Done.', 'flood: 7', 'Done.', 'say: Still here', 'Still here'].map((text) => ({text})),
  ]);
});

test('a bootstrap that reads its input does not hang, and what needs a pane or pi is refused', async () => {
  const fleet = newFleet();
  await fleet.spawn('plain');
  fleet.configure('projects: [{name: lighthouse, checkout_bootstrap: "cat; echo Unpacked"}]');
  await spawnHeadless(fleet, 'pico', 'keeper');
  await fleet.untilOutput('keeper', 'Unpacked');

  for (const [args, words] of [
    [['agent', 'attach', 'keeper', '--raw'], 'has no terminal'],
    [['agent', 'fork', 'keeper'], 'has no pane to fork'],
    [['agent', 'fork', 'keeper', '--type', 'pi'], 'has no pane to fork'],
    [['agent', 'conversation', 'plain'], 'in a pane'],
    [['agent', 'interrupt', 'plain'], 'in a pane'],
    [['agent', 'slash', 'plain', '/inbox'], 'only pi'],
    [['agent', 'slash', 'keeper', 'inbox'], 'must start with a slash'],
    [['agent', 'new', '--type', 'pico', '--goal', 'Print', '--', '-p'], "pi's RPC mode"],
  ]) {
    expect((await fleet.refusal(args)).message).toContain(words);
  }
});

test('pico comes back when its wrapper is killed, and a persistent on-demand agent is left dormant', async () => {
  const fleet = newFleet();
  await fleet.json(['project', 'add', '.']);
  fleet.configure(`agents:
  restart: {delay_secs: 0}
  persistent: {watcher: {type: pi-daemon, project: lighthouse, restart: always, restart_backoff_secs: 1}}`);
  const watcher = await fleet.untilAgent('watcher', 'dormant');
  const keeper = await spawnHeadless(fleet, 'pico', 'keeper');
  await untilIdle(fleet);

  await fleet.killDaemon();
  process.kill(Number(readAgentFile(keeper, 'runs/1/alive')), 'SIGKILL');
  process.kill(keeper.pid, 'SIGKILL');
  await fleet.json(['daemon', 'start']);
  expect((await untilNotes(keeper, 'prompt', 2))[1]).toContain('revived after a crash');
  await fleet.untilOutput('keeper', '› Keep watch');
  expect(await fleet.agent('watcher')).toMatchObject({id: watcher.id, state_since: watcher.state_since});
});

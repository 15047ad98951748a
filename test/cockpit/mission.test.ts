import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {fleetMaker} from '../support/fleet.ts';
import {KEY, openCockpit} from '../support/screen.ts';

const newFleet = fleetMaker();

const NEW_LINE = '\n';
const missionFile = ({checkout}, name) => join(checkout, '.pi/agi', name);
const readMission = (agent, name) => readFileSync(missionFile(agent, name), 'utf8');

test("the form starts an orchestrator, the Mission tab shows its files, its worker's trace and its wake, and Z stops the run", async () => {
  const fleet = newFleet();
  const screen = await openCockpit(fleet, {rows: 50});
  screen.press('n', KEY.tab, KEY.left, KEY.tab, 'exec cat', KEY.tab.repeat(5), 'lead', KEY.tab, KEY.tab, ' ');
  await screen.shows(/orchestrate +‹ on › +it keeps a goal/);
  screen.press(KEY.enter);
  await screen.shows('orchestrating', 'p mission');

  const lead = await fleet.untilAgent('lead', 'running');
  fleet.write(missionFile(lead, 'goal.md'), '\ufeffPaint the tower\r\n');
  fleet.write(missionFile(lead, 'plan.md'), '- [ ] the stairs \x1b]0;pwned\x07\n');
  fleet.write(missionFile(lead, 'notes/primer.md'), '# Primer comes first\n');
  fleet.write(missionFile(lead, 'memory/index.md'), 'The keeper likes white\n');
  await fleet.client.call('agi.note', {agent: 'lead', text: 'Half way up'});
  const worker = await fleet.client.call('agi.delegate', {agent: 'lead', name: 'stairs', prompt: 'Paint the stairs'});
  await fleet.untilAgent(worker.agent_id, 'running');
  await fleet.client.call('agent.status.set', {agent: worker.agent_id, text: 'On the ninth step'});
  screen.press('p');
  await screen.shows('Paint the tower', '- [ ] the stairs', 'The keeper likes white', 'primer.md: Primer comes first');
  await screen.shows(
    /next wake +in [45]m, at \d\d:/,
    /says +Half way up/,
    /Trace of .*stairs[^]*\d .*On the ninth step/,
  );
  expect(screen.output).not.toContain('\x1b]0;pwned');

  screen.press('I');
  await screen.shows(/Steer .*stairs/);
  screen.press('Mind the rail', KEY.enter);
  await screen.shows(/stairs has (not )?acknowledged it/);
  expect(await fleet.client.call('agi.worker', {agent: 'lead', name: 'stairs'})).toMatchObject({
    steering: {text: 'Mind the rail'},
  });

  screen.press('j');
  await screen.shows(/outcome +at work/, 'Paint the stairs', 'On the ninth step');
  screen.press('Z');
  await screen.shows('Stop the run of lead?', /Its worker .*stairs is stopped/, '❯ Cancel');
  screen.press('y', 'p');
  await screen.shows(/status +stopped/, 'run stopped', 'o switch on');
  await fleet.untilAgent(worker.agent_id, 'stopped');
  expect((await fleet.agent('lead')).mission).toMatchObject({status: 'stopped', wait: null});
  screen.press('o');
  await screen.shows(/status +on/);
});

test('the goal and the plan are edited here or in $EDITOR, and neither side of a clash is lost', async () => {
  const fleet = newFleet();
  await fleet.spawn('lead');
  const lead = await fleet.agent('lead');
  fleet.installScript('edit', 'echo "- sand the rail" >>"$2"; [ ! -e "$HOME/give-up" ]');
  const screen = await openCockpit(fleet, {columns: 80, rows: 24, env: {EDITOR: 'edit --wait'}});
  screen.press('p');
  await screen.shows('lead is not an orchestrator');
  screen.press(':Switch orchestrator mode', KEY.enter);
  await screen.shows('orchestrating');

  async function editGoal(...keys) {
    await screen.drops('enter save');
    screen.press(KEY.enter, 'g');
    await screen.shows('enter save');
    screen.press(...keys);
  }
  screen.press('p');
  await editGoal('  Paint', NEW_LINE, KEY.esc);
  await editGoal('the tower', NEW_LINE, KEY.enter);
  await screen.shows('Saved the goal of lead');
  expect(readMission(lead, 'goal.md')).toBe('  Paint\nthe tower\n');

  await editGoal('in white');
  fleet.write(missionFile(lead, 'goal.md'), 'Paint the door\n');
  screen.press(KEY.enter);
  await screen.shows('The goal has changed since you began', 'Paint the door', '❯ Keep mine as a draft');
  screen.press(KEY.enter);
  await editGoal(KEY.enter);
  await screen.shows('The goal has changed since you began');
  expect(readMission(lead, 'goal.md')).toBe('Paint the door\n');
  screen.press('y');
  await screen.shows('Saved the goal of lead');
  expect(readMission(lead, 'goal.md')).toMatch(/^ {2}Paint\nthe tower\nin white\n?$/);

  screen.press('ep');
  await screen.shows('Saved the plan of lead');
  fleet.write(join(fleet.home, 'give-up'), '');
  screen.press('ep');
  await screen.shows('The editor failed');
  expect(readMission(lead, 'plan.md')).toBe('- sand the rail\n');
  screen.press('e');
  await screen.shows('plan, with your draft');

  fleet.write(missionFile(lead, 'memory/index.md'), 'A long memory\n'.repeat(30_000));
  screen.press('m');
  await screen.shows('The memory is too long to edit');
});

import {existsSync} from 'node:fs';
import {fleetMaker} from '../support/fleet.ts';
import {processState} from '../support/processes.ts';
import {KEY, openCaco, openCockpit} from '../support/screen.ts';

const newFleet = fleetMaker();

const NOTE_TAKER = `---
type: command
command: 'echo "goal: $CACO_GOAL"; while read -r line; do echo "$line" >>notes.txt; echo "noted $line"; done'
---`;

test('an operator spawns an agent, types to it, reads its diff, pauses, stops and resumes it', async () => {
  const fleet = newFleet();
  fleet.write(`${fleet.stateFolder}/profiles/worker.md`, NOTE_TAKER);
  const screen = await openCockpit(fleet);
  await screen.shows('No agents yet', 'Agents will work on lighthouse', 'npm install -g @openai/codex');

  screen.press('n', 'Polish the lens', KEY.enter);
  await screen.shows('goal: Polish the lens', /polish.*running/);
  const {id, pid, checkout} = await fleet.agent('polish');

  screen.press(KEY.enter, 'quiet Xylophone', KEY.enter);
  await screen.shows('noted quiet Xylophone', 'ctrl+q leaves');
  screen.press(KEY.leave, 'd');
  await screen.shows('1 file changed', /1 \+ quiet Xylophone/);

  screen.press('U');
  await screen.shows('PAUSED', 'U unpause');
  expect(processState(pid)).toBe('T');
  screen.press('U');
  await screen.shows('WORKING', 'U pause');
  expect(processState(pid)).not.toBe('T');

  screen.press('x');
  await screen.shows(/Stop polish.*\?/, '❯ Cancel');
  screen.press(KEY.down, KEY.enter);
  await screen.shows('READY TO REVIEW', 'r resume');
  expect(processState(pid)).toBeUndefined();

  screen.press(KEY.esc, 'r');
  await screen.shows('WORKING', /polish.*running/);
  expect(await fleet.agent(id)).toMatchObject({state: 'running', checkout});
  expect(existsSync(`${fleet.repository}/notes.txt`)).toBe(false);

  screen.press('q');
  expect(await screen.exits()).toMatchObject({exitCode: 0});
  expect((await fleet.agent(id)).state).toBe('running');
});

test('`caco agent attach` shows the pane under a status line, and ends when it is left', async () => {
  const fleet = newFleet();
  await fleet.spawn('echo', 'echo ready; while read -r line; do echo "heard $line at $(stty size)"; done');
  const screen = openCaco(fleet, ['agent', 'attach', 'echo'], {columns: 100, rows: 30});
  await screen.shows(/^ echo +running/, 'ready');

  screen.press('hello', KEY.enter);
  await screen.shows('heard hello at 29 100');
  screen.press('\x1d');
  expect(await screen.exits()).toMatchObject({exitCode: 0});
});

test('`caco agent attach --raw` is tmux itself, and Ctrl+Q leaves it', async () => {
  const fleet = newFleet();
  await fleet.spawn('echo', 'echo ready; while read -r line; do echo "heard $line at $(stty size)"; done');
  const screen = openCaco(fleet, ['agent', 'attach', 'echo', '--raw'], {columns: 100, rows: 30});
  await screen.shows(/^ready/);

  screen.press('hello', KEY.enter);
  await screen.shows('heard hello at 30 100');
  screen.press(KEY.leave);
  expect(await screen.exits()).toMatchObject({exitCode: 0});
  expect((await fleet.agent('echo')).state).toBe('running');
});

test('without a terminal, `caco` prints the agent table', async () => {
  const fleet = newFleet();
  const {full_id: fullId} = await fleet.spawn('keeper');
  const {stdout} = await fleet.run([]);
  expect(stdout).toMatch(new RegExp(`^ID +NAME +STATE.*\n${fullId} +keeper +running`));
});

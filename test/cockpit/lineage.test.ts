import {familyOf} from '../../hooks/lineage/family.ts';
import {playTurn, workOf} from '../features/lineage/support.ts';
import {statesOf} from '../support/agents.ts';
import {fleetMaker} from '../support/fleet.ts';
import {editIn} from '../support/landing.ts';
import {installLookalike, untilNotes} from '../support/lookalike.ts';
import {KEY, openCockpit} from '../support/screen.ts';

const newFleet = fleetMaker();

test('an operator picks a turn on the timeline, sees what it changed and rewinds to it, at 80x24', async () => {
  const fleet = installLookalike(newFleet());
  const keeper = await fleet.spawn('keeper', 'exec cat', ['--goal', 'Please light the lamp']);
  await playTurn(fleet, keeper, 1, () => editIn(fleet, keeper, {'lamp.txt': '40 watts\n'}));
  const atTurnOne = workOf(fleet, keeper);
  await playTurn(fleet, keeper, 2, () => editIn(fleet, keeper, {'lamp.txt': '900 watts\n'}));
  const screen = await openCockpit(fleet, {columns: 80, rows: 24});

  screen.press('T');
  await screen.shows(/▌● turn 2/, 'What turn 2 changed', '- 40 watts', '+ 900 watts', 'enter rewind to here');
  screen.press('j');
  await screen.shows(/▌● turn 1/, 'What turn 1 changed', '+ 40 watts');
  await playTurn(fleet, keeper, 3, () => editIn(fleet, keeper, {'wick.txt': 'burnt\n'}));
  await screen.shows('turn 3', /▌● turn 1/);

  screen.press(KEY.enter);
  await screen.shows('Rewind keeper to turn 1', 'keeper-2 starts with the files', '❯ Go on with command, as before');
  expect(await statesOf(fleet)).toEqual({keeper: 'running'});
  screen.press('mKeep it dim', KEY.enter);
  await screen.shows('Your note: “Keep it dim”');
  screen.press('j', KEY.enter);

  await screen.shows('─ keeper-2 ─');
  const successor = await fleet.untilAgent('keeper-2', 'running');
  expect(workOf(fleet, successor)).toEqual(atTurnOne);
  expect((await untilNotes(successor, 'prompt'))[0]).toMatch(/^Please light the lamp[^]*Keep it dim/);

  screen.press('Tg');
  await screen.shows(/▌. keeper +command/, /└─. keeper-2 +claude/, 'rewound from keeper at turn-1: Keep it dim');
  await screen.shows('rewound as keeper-2 at turn-1', 'enter go to keeper');
  screen.press(KEY.enter);
  await screen.shows('TIMELINE of keeper,');
  await screen.click('turn 3');
  await screen.shows('+ burnt');
  screen.press('G');
  await screen.shows(/▌● turn 1 +→ keeper-2/);
  screen.press(KEY.esc);
  await screen.shows('─ Agents', 'enter browse');
});

test('capture, handoff and recreate are actions, and the tree keeps a discarded ancestor', async () => {
  const fleet = newFleet();
  const first = await fleet.spawn('keeper');
  const screen = await openCockpit(fleet);

  screen.press(':recreate', KEY.enter);
  await screen.shows('Recreate keeper?', '❯ Cancel');
  screen.press('y');
  const keeper = await fleet.untilAgent('keeper', ({id, state}) => id !== first.id && state === 'running');
  await screen.shows(keeper.id);
  await screen.drops(first.id);
  editIn(fleet, keeper, {'draft.txt': 'half done\n'});

  screen.press(KEY.tab, KEY.tab);
  await screen.shows(/keeper-old +command +discarded/, 'recreated from keeper-old: on request', 'Nothing yet');
  screen.press('BBefore the storm', KEY.enter);
  await screen.shows(/◆ capture 1 +Before the storm/, 'All the work at capture 1', '+ half done');

  await fleet.client.call('review.comment', {agent: keeper.id, path: 'draft.txt', line: 1, body: 'Finish it'});
  await screen.shows('1 comment');
  screen.press('O');
  await screen.shows('Hand off keeper', '(1 uncommitted)', 'keeper is stopped, and keeps its checkout', '❯ Cancel');
  await screen.shows('1 review comment that you have not sent');
  screen.press('j', KEY.enter);
  const successor = await fleet.untilAgent('keeper-2', 'running');
  expect(workOf(fleet, successor)).toEqual(workOf(fleet, keeper));
  await screen.shows('─ keeper-2 ─', /ENDED.*\n.*■ keeper /);

  screen.press('Tg', KEY.enter);
  await screen.shows('FAMILY 3 agents', 'handed off from keeper', 'TIMELINE of keeper-old');
});

test('a family is drawn in order of birth, and an unknown price is not rolled up as nothing', () => {
  const agent = (id, from, cost) => ({
    id,
    created_at: id,
    lineage: from ? [{from_agent_id: from, to_agent_id: id}] : [],
    usage: cost === undefined ? null : {cost_usd: cost, known_cost_usd: cost ?? 0},
  });
  const agents = [agent('a', null, 1), agent('c', 'a', null), agent('b', 'a'), agent('d', 'b', 2), agent('stranger')];
  const family = familyOf(new Map(agents.map((one) => [one.id, one])), agents[3]);

  expect(family.map(({branch, agent: {id}}) => branch + id)).toEqual(['a', '├─b', '│ └─d', '└─c']);
  expect(family.map(({rolledUp}) => rolledUp)).toEqual([
    {cost_usd: null, known_cost_usd: 3},
    {cost_usd: 2, known_cost_usd: 2},
    undefined,
    undefined,
  ]);
});

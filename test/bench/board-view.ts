import {KEY, openCockpit} from '../support/screen.ts';
import {median, timeOfKey} from './measure.ts';

const ROUNDS = 3;

/** In a cockpit that has not shown the board yet: the time from pressing 4 until the first card is on the screen. */
export async function boardViewMs(fleet): Promise<number> {
  const {columns} = await fleet.client.call('bd.board', {cwd: fleet.repository, limit: 1});
  const [first] = columns.flatMap(({cards}) => cards);
  if (!first) throw new Error('The board has no bead to show');

  const samples = [];
  for (let round = 0; round < ROUNDS; round += 1) {
    const screen = await openCockpit(fleet, {columns: 200, rows: 50});
    // The Inbox names no bead, so the ID has to be written out whole.
    screen.press('2');
    await screen.shows('╭─ Inbox');
    samples.push(await timeOfKey(screen, '4', first.id));
    await screen.shows(`▌${first.id}`);
    screen.press(KEY.esc, 'q');
    await screen.exits();
  }
  return median(samples);
}

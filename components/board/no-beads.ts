import {keymapStore, keyText} from '../../hooks/actions/index.ts';
import {boardStore} from '../../hooks/board/store.ts';
import {valueOf} from '../../hooks/input/text-field.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {paragraph, span, toRow} from '../../hooks/screen/cells.ts';
import {filterStore} from '../../hooks/stores/filter.ts';
import {fleetStore, loadingText} from '../../hooks/stores/fleet.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {titleBar} from '../kit/bar.ts';

const WIDEST_TEXT = 72;

export const noBeadsTitle = titleBar([], (theme) => ({name: toRow(span('Board', theme.strong)), isFocused: true}));

/** Why there is no card to show, and what to do next. */
export const noBeads: Source = {
  watches: [boardStore, filterStore, fleetStore, keymapStore, themeStore],
  paint({width}) {
    const [{board, failure}, theme] = [boardStore.getState(), themeStore.getState()];
    const room = Math.min(WIDEST_TEXT, width);
    if (!board) return {rows: paragraph(failure ?? loadingText(), room, failure ? theme.bad : theme.muted)};
    if (valueOf(filterStore.getState().board)) {
      return {rows: paragraph('No bead matches the filter. Esc clears it.', room, theme.muted)};
    }
    const advice = howToBegin(board.default_queue).flatMap((part) => paragraph(`\n${part}`, room, theme.muted));
    return {rows: [...paragraph(`${board.project} has no beads yet.`, room, theme.strong), ...advice]};
  },
};

function howToBegin(queue: string): string[] {
  const {roles} = boardStore.getState();
  const first = `A bead is a piece of work. Press ${keyText('new_bead')} to write one down`;
  if (roles.length > 0) {
    return [
      `${first}. It begins in ${queue}, and the roles pass it on.`,
      `${keyText('launch_roles')} launches the roles.`,
    ];
  }
  return [
    `${first}, and then ${keyText('assign_bead')} to give it to an agent. It closes when the work lands.`,
    '`caco team init` sets up roles that plan, write, test and review each bead in turn.',
  ];
}

import type {Source, Watchable} from '../../hooks/screen/area.ts';
import {blanks, fit, joinRows, span, toRow, type Cell, type Row} from '../../hooks/screen/cells.ts';
import type {Theme} from '../../hooks/screen/themes.ts';
import {themeStore} from '../../hooks/stores/theme.ts';

/** Part of a one-line bar. */
export interface Piece {
  row: Row;
  onClick?: (() => void) | undefined;
}

/** A source of one line, whose pieces may take clicks. */
export function bar(watches: readonly Watchable[], pieces: (width: number, theme: Theme) => Piece[]): Source {
  let painted: Piece[] = [];
  return {
    watches: [themeStore, ...watches],
    paint({width}) {
      painted = pieces(width, themeStore.getState());
      return {rows: [fit(joinRows(painted.map(({row}) => row)), width)]};
    },
    onMouse({action, x}) {
      let end = 0;
      if (action === 'press') painted.find(({row}) => (end += row.length) > x)?.onClick?.();
    },
  };
}

export function widthOf(pieces: readonly Piece[]): number {
  return pieces.reduce((sum, {row}) => sum + row.length, 0);
}

/** Puts some pieces at the left and some at the right. The right gives way first. */
export function spread(left: readonly Piece[], right: readonly Piece[], width: number, filler?: Cell): Piece[] {
  const kept = widthOf(left) + widthOf(right) <= width ? right : [];
  const gap = blanks(width - widthOf(left) - widthOf(kept));
  return [...left, {row: filler ? gap.fill(filler) : gap}, ...kept];
}

export interface Title {
  name: Row;
  /** They follow the name, which is shortened to make room for them. */
  tabs?: Piece[];
  aside?: Row | undefined;
  isFocused: boolean;
}

/** The top border of a panel. */
export function titleBar(watches: readonly Watchable[], title: (theme: Theme) => Title): Source {
  return bar(watches, (width, theme) => {
    const {name, tabs = [], aside, isFocused} = title(theme);
    const {color, dimColor} = isFocused ? theme.accent : theme.border;
    const line = (text: string) => ({row: toRow(span(text, {color, dimColor}))});
    const room = width - widthOf(tabs) - (tabs.length > 0 ? 8 : 6);
    const left = [
      line('╭─ '),
      {row: fit(name, Math.min(name.length, room))},
      line(tabs.length > 0 ? ' ─' : ' '),
      ...tabs,
    ];
    const right = aside?.length ? [line(' '), {row: aside}, line(' ─')] : [];
    return [...spread(left, right, width - 1, line('─').row[0]), line('╮')];
  });
}

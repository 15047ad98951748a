import {age, oneLine} from '../../daemon-client/text.ts';
import {actionById, keyFor, keymapStore} from '../../hooks/actions/index.ts';
import {wheelLines} from '../../hooks/input/input.ts';
import {valueOf} from '../../hooks/input/text-field.ts';
import {isUnderWay, sidesOf, type Item} from '../../hooks/landing/items.ts';
import {landingLook} from '../../hooks/landing/look.ts';
import {landingStore, moveInLandings} from '../../hooks/landing/selection.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {blanks, fit, paragraph, span, toRow, type Row} from '../../hooks/screen/cells.ts';
import type {Theme} from '../../hooks/screen/themes.ts';
import {clockStore} from '../../hooks/stores/clock.ts';
import {filterStore} from '../../hooks/stores/filter.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {titleBar} from '../kit/bar.ts';
import {scrolledTo, withCursor, withEnd} from '../kit/table.ts';

const AGE_WIDTH = 5;

/** A section's heading, or one of its rows. */
type Line = string | Item;

export function linesOf(items: readonly Item[]): Line[] {
  return items.flatMap((item, index) => (item.section === items[index - 1]?.section ? [item] : [item.section, item]));
}

export const listTitle = titleBar([landingStore, filterStore], (theme) => {
  const filter = valueOf(filterStore.getState().landing);
  const {items, key} = landingStore.getState();
  const position = items.length > 1 ? `${items.findIndex((item) => item.key === key) + 1} of ${items.length}` : '';
  return {
    name: toRow(span('Landing', theme.strong), span(filter && ` /${filter}`, theme.warning)),
    aside: toRow(span(position, theme.muted)),
    isFocused: true,
  };
});

let top = 0;

export const itemList: Source = {
  watches: [landingStore, clockStore, themeStore, keymapStore],
  paint({width, height}) {
    const [{items, key}, theme] = [landingStore.getState(), themeStore.getState()];
    if (items.length === 0) return {rows: whyEmpty(width, theme)};

    const lines = linesOf(items);
    const at = lines.findIndex((line) => typeof line !== 'string' && line.key === key);
    top = scrolledTo(top, [at - 1, at], lines.length, height);
    const draw = (line: Line) =>
      typeof line === 'string'
        ? fit(toRow(span(` ${line}`, theme.strong)), width)
        : withCursor(itemRow(line, width - 2, theme), line.key === key, width, theme);
    return {rows: lines.slice(top, top + height).map(draw)};
  },
  onMouse(mouse) {
    if (uiStore.getState().focus === 'reader') return;
    const line = linesOf(landingStore.getState().items)[top + mouse.y];
    if (mouse.action === 'press' && typeof line === 'object') landingStore.setState({key: line.key});
    if (wheelLines(mouse) !== 0) moveInLandings(Math.sign(wheelLines(mouse)));
  },
};

function itemRow(item: Item, width: number, theme: Theme): Row {
  if (item.kind === 'conflict') {
    const files = item.conflict.files.slice(0, 10).map(oneLine).join(', ');
    return toRow(span('⚠ ', theme.warning), span(sidesOf(item.conflict)), span(`  ${files}`, theme.muted));
  }
  const {landing} = item;
  const {glyph, words, tone} = landingLook(landing);
  const nameWidth = Math.min(22, Math.round(width * 0.3));
  const why = landing.status === 'rejected' || landing.status === 'checking' ? `  ${oneLine(landing.reason)}` : '';
  const since = isUnderWay(landing) ? landing.created_at : landing.updated_at;
  const start = [...toRow(span(`${glyph} `, theme[tone])), ...withEnd(toRow(span(landing.agent_name)), nameWidth)];
  return [
    ...fit([...start, ...toRow(span(` ${words}`, theme[tone]), span(why, theme.muted))], width - AGE_WIDTH),
    ...fit(toRow(span(age(since, Date.now()), theme.muted)), AGE_WIDTH, 'right'),
  ];
}

function whyEmpty(width: number, theme: Theme): Row[] {
  if (valueOf(filterStore.getState().landing))
    return paragraph(' Nothing matches the filter. Esc clears it.', width, theme.muted);
  const key = keyFor(actionById('land')) ?? ': and "Land"';
  const text = [
    `Press ${key} on an agent to land its work. It is merged and checked in a queue here, and the target branch moves only if the checks pass.`,
    'Pull requests show here too, and so does work that would conflict, while the agents are still at it.',
  ];
  const room = Math.min(72, width - 2);
  const rows = [
    [],
    ...paragraph('Nothing is landing, and nothing conflicts.', room, theme.strong),
    ...text.flatMap((part) => paragraph(`\n${part}`, room, theme.muted)),
  ];
  return rows.map((row) => [...blanks(1), ...row]);
}

import {age, count, oneLine} from '../../daemon-client/text.ts';
import {nameOf} from '../../hooks/inbox/answer.ts';
import type {Entry} from '../../hooks/inbox/entries.ts';
import {inboxStore, showEntry, turnEntry} from '../../hooks/inbox/inbox.ts';
import {wheelLines} from '../../hooks/input/input.ts';
import {valueOf} from '../../hooks/input/text-field.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {paragraph, span, toRow} from '../../hooks/screen/cells.ts';
import {clockStore} from '../../hooks/stores/clock.ts';
import {filterStore} from '../../hooks/stores/filter.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {titleBar} from '../kit/bar.ts';
import {fitColumns, scrolledTo, tableRow, withCursor, type Column} from '../kit/table.ts';

const NOTHING = "\n Nothing waits for you.\n Every agent's permission requests, questions and dialogs come here.";

const COLUMNS: Column<Entry>[] = [
  {
    title: '',
    width: 1,
    cell: ({kind}, theme) => toRow(kind === 'rule' ? span('✓', theme.muted) : span('?', theme.warning)),
  },
  {
    title: 'WHO',
    width: 14,
    grow: 1,
    keepsEnd: true,
    cell: (entry, theme) =>
      toRow(entry.kind === 'rule' ? span('always allowed', theme.muted) : span(nameOf(entry.choices))),
  },
  {
    title: 'WHAT',
    width: 12,
    grow: 5,
    cell: (entry) =>
      toRow(span(oneLine((entry.kind === 'rule' ? entry.rule.command : entry.first.question).slice(0, 300)))),
  },
  {
    title: 'AGE',
    width: 4,
    align: 'right',
    cell: (entry, theme) =>
      entry.kind === 'rule' ? [] : toRow(span(age(entry.first.created_at, Date.now()), theme.muted)),
  },
];

export const listTitle = titleBar([inboxStore, filterStore], (theme) => {
  const filter = valueOf(filterStore.getState().inbox);
  const {entries, key, only} = inboxStore.getState();
  const position =
    entries.length > 1 ? `${entries.findIndex((entry) => entry.key === key) + 1} of ${entries.length}` : '';
  return {
    name: toRow(
      span('Inbox', theme.strong),
      span(only ? ` · only for ${count(only.size, 'agent')}` : '', theme.warning),
      span(filter && ` /${filter}`, theme.warning),
    ),
    aside: toRow(span(position, theme.muted)),
    isFocused: entries.length === 0,
  };
});

let top = 0;

export const entryList: Source = {
  watches: [inboxStore, clockStore, themeStore],
  paint({width, height}) {
    const [{entries, key}, theme] = [inboxStore.getState(), themeStore.getState()];
    const whyEmpty = valueOf(filterStore.getState().inbox) ? ' Nothing matches the filter. Esc clears it.' : NOTHING;
    if (entries.length === 0) return {rows: paragraph(whyEmpty, width, theme.muted)};

    const at = entries.findIndex((entry) => entry.key === key);
    top = scrolledTo(top, [at, at], entries.length, height);
    const columns = fitColumns(COLUMNS, width - 1);
    const draw = (entry: Entry) => withCursor(tableRow(columns, entry, theme), entry.key === key, width, theme);
    return {rows: entries.slice(top, top + height).map(draw)};
  },
  onMouse(mouse) {
    const entry = inboxStore.getState().entries[top + mouse.y];
    if (mouse.action === 'press' && entry) showEntry(entry);
    if (wheelLines(mouse) !== 0) turnEntry(wheelLines(mouse) > 0 ? 1 : -1);
  },
};

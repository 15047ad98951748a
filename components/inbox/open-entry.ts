import type {Choice} from '../../daemon-client/records/choice.ts';
import {age, count, oneLine} from '../../daemon-client/text.ts';
import {answerOpenEntry} from '../../hooks/inbox/answer.ts';
import type {Entry} from '../../hooks/inbox/entries.ts';
import {inboxStore, openEntry, showEntry} from '../../hooks/inbox/inbox.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {fit, paragraph, span, toRow, type Row} from '../../hooks/screen/cells.ts';
import type {Theme} from '../../hooks/screen/themes.ts';
import {clockStore} from '../../hooks/stores/clock.ts';
import {inBackground} from '../../hooks/stores/notice.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {inboxViewer} from '../../hooks/viewer/viewer.ts';
import {titleBar} from '../kit/bar.ts';
import {scrolledTo} from '../kit/table.ts';
import {viewerSource} from '../kit/viewer-source.ts';

const TITLES: Record<Choice['kind'], string> = {
  permission: 'Permission',
  question: 'Question',
  trust: 'Trust',
  login: 'Login',
  other: 'Dialog',
  escalation: 'Decision',
  landing: 'Landing',
};
/** Who asks, a gap, and below the text the line that says whether there is more. */
const LINES_AROUND_TEXT = 3;
const FEWEST_TEXT_LINES = 2;

export const entryTitle = titleBar([inboxStore], (theme) => {
  const entry = openEntry();
  const isAnswering = entry && inboxStore.getState().answering.has(entry.key);
  return {
    name: toRow(span(entry?.kind === 'prompt' ? TITLES[entry.first.kind] : 'Always allowed', theme.strong)),
    aside: toRow(span(isAnswering ? 'answering…' : '', theme.accent)),
    isFocused: true,
  };
});

const text = viewerSource(inboxViewer);
/** The way of answering that each painted row belongs to. */
let wayOfRow: (number | undefined)[] = [];
let firstWayRow = 0;

export const entryBody: Source = {
  watches: [...text.watches, inboxStore, clockStore],
  paint({width, height}) {
    const [entry, theme] = [openEntry(), themeStore.getState()];
    if (!entry) return {rows: []};

    const ways = wayRows(entry, width, Math.max(1, height - LINES_AROUND_TEXT - FEWEST_TEXT_LINES), theme);
    const {rows} = text.paint({width, height: Math.max(1, height - LINES_AROUND_TEXT - ways.length)});
    const below = inboxViewer.document.length - inboxViewer.top - rows.length;
    const above = [
      fit(whoAsks(entry, theme), width),
      [],
      ...rows,
      toRow(span(below > 0 ? `↓ ${count(below, 'more line')}` : '', theme.warning)),
    ];
    wayOfRow = [...above.map(() => undefined), ...ways.map(({index}) => index)];
    return {rows: [...above, ...ways.map(({row}) => row)]};
  },
  onMouse(mouse) {
    const way = wayOfRow[mouse.y];
    if (mouse.action !== 'press' || way === undefined) return text.onMouse?.({...mouse, y: mouse.y - 2});
    showEntry(openEntry(), way);
    inBackground(answerOpenEntry());
  },
};

function whoAsks(entry: Entry, theme: Theme): Row {
  if (entry.kind === 'rule') {
    return toRow(
      span(`Agents of ${entry.rule.project} run this unasked · ${count(entry.rule.uses, 'use')}`, theme.muted),
    );
  }
  const {choices, first} = entry;
  const many = choices.length > 1 ? `one answer for ${choices.length} agents: ` : '';
  return toRow(
    span(`${first.project} · waiting ${age(first.created_at, Date.now())} · ${many}`, theme.muted),
    span(choices.map(({agent_name: name}) => name).join(', '), theme.accent),
  );
}

function wayRows({ways}: Entry, width: number, room: number, theme: Theme): {index: number; row: Row}[] {
  const {way: selected} = inboxStore.getState();
  const rows = ways.flatMap(({label, does}, index) => {
    const style =
      index === selected ? {...theme.accent, bold: true} : does.startsWith('open_') ? theme.muted : undefined;
    return paragraph(oneLine(label.slice(0, 500)), width - 2, style).map((row, line) => ({
      index,
      row: [...toRow(span(index === selected && line === 0 ? '❯ ' : '  ', theme.accent)), ...row],
    }));
  });
  const isSelected = ({index}: {index: number}) => index === selected;
  firstWayRow = scrolledTo(
    firstWayRow,
    [rows.findIndex(isSelected), rows.findLastIndex(isSelected)],
    rows.length,
    room,
  );
  return rows.slice(firstWayRow, firstWayRow + room);
}

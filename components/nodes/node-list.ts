import {loadText, memoryText, placesText, remarksOn} from '../../daemon-client/node-text.ts';
import type {Member} from '../../daemon-client/records/node.ts';
import {oneLine} from '../../daemon-client/text.ts';
import {wheelLines} from '../../hooks/input/input.ts';
import {moveInNodes, nodeCursorStore, selectedNode, shownNodes} from '../../hooks/nodes/cursor.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {blanks, fit, paragraph, span, toRow, type Row} from '../../hooks/screen/cells.ts';
import type {Theme} from '../../hooks/screen/themes.ts';
import {clockStore} from '../../hooks/stores/clock.ts';
import {filterStore} from '../../hooks/stores/filter.ts';
import {fleetStore} from '../../hooks/stores/fleet.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {fitColumns, scrolledTo, tableRow, withCursor, type Column} from '../kit/table.ts';

const TONES = {selected: 'good', ready: 'accent', blocked: 'warning'} as const;
const ALONE =
  'This machine is on its own.\n\nRun `caco cluster init --listen ADDRESS` here, and the command that it prints on another machine. You then see and drive one fleet from either.';

function text(title: string, width: number, textOf: (node: Member) => string, more: Partial<Column<Member>> = {}) {
  const indent = title.replace(/\S.*/, '');
  return {title, width, cell: (node: Member) => toRow(span(indent + oneLine(textOf(node)))), ...more};
}

const COLUMNS: Column<Member>[] = [
  {
    title: 'NODE',
    width: 16,
    grow: 1,
    cell: ({name, is_self: isSelf}, theme) => toRow(span(oneLine(name)), span(isSelf ? ' (this)' : '', theme.muted)),
  },
  {title: 'STANDING', width: 9, cell: ({standing}, theme) => toRow(span(standing, theme[TONES[standing]]))},
  text('SCORE', 5, ({score}) => String(score), {align: 'right', dispensable: 2}),
  text('AGENTS', 11, placesText, {align: 'right'}),
  text('LOAD', 12, loadText, {align: 'right'}),
  text('FREE MEMORY', 16, memoryText, {align: 'right'}),
  text('  RUNTIMES', 24, ({runtimes}) => runtimes.filter((type) => !/-|pico/.test(type)).join(' '), {
    grow: 1,
    dispensable: 4,
  }),
  text('  LABELS', 12, ({labels}) => labels.join(' '), {grow: 1, dispensable: 3}),
  text('HOME OF', 12, ({homes}) => homes.join(' '), {grow: 2, dispensable: 3}),
];

/** The node of each row below the heading. */
let lines: {name?: string; row: Row}[] = [];
let top = 0;

export const nodeList: Source = {
  watches: [fleetStore, nodeCursorStore, filterStore, clockStore, themeStore],
  paint({width, height}) {
    const [{cluster}, theme, selected] = [fleetStore.getState(), themeStore.getState(), selectedNode()];
    const note = (words: string, style: Theme['muted'], indent = 1) =>
      paragraph(words, Math.min(100, width - indent - 1), style).map((row) => [...blanks(indent), ...row]);
    if (!cluster) return {rows: [[], ...note(ALONE, theme.muted)]};
    if (!selected) return {rows: note('No node matches the filter. Esc clears it.', theme.muted)};

    const columns = fitColumns(COLUMNS, width - 1);
    const heading = columns.flatMap(({title, width: room, align}) =>
      fit(fit(toRow(span(title, theme.muted)), room, align), room + 1),
    );
    lines = [
      ...shownNodes().flatMap((node) => [
        {name: node.name, row: withCursor(tableRow(columns, node, theme), node === selected, width, theme)},
        ...remarksOn(node, Date.now())
          .flatMap((remark) => note(oneLine(remark), theme.warning, 3))
          .map((row) => ({name: node.name, row})),
      ]),
      ...(cluster.problem ? [[], ...note(`The broker: ${oneLine(cluster.problem)}`, theme.bad)] : []).map((row) => ({
        row,
      })),
    ];
    const isSelected = ({name}: {name?: string}) => name === selected.name;
    top = scrolledTo(top, [lines.findIndex(isSelected), lines.findLastIndex(isSelected)], lines.length, height - 1);
    return {rows: [[...blanks(1), ...heading], ...lines.slice(top, top + height - 1).map(({row}) => row)]};
  },
  onMouse(mouse) {
    const name = lines[top + mouse.y - 1]?.name;
    if (mouse.action === 'press' && name) nodeCursorStore.setState({name});
    if (wheelLines(mouse) !== 0) moveInNodes(Math.sign(wheelLines(mouse)));
  },
};

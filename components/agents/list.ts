import type {Agent} from '../../daemon-client/records/agent.ts';
import {groupOf, type Group} from '../../hooks/agents/groups.ts';
import {FILTER_FIELDS, listingStore, positionOf, sortBy, sortStore} from '../../hooks/agents/listing.ts';
import {markedAgents, moveSelection, select, selectionStore} from '../../hooks/agents/selection.ts';
import {wheelLines} from '../../hooks/input/input.ts';
import {valueOf} from '../../hooks/input/text-field.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {BLANK, paragraph, span, toRow, type Row} from '../../hooks/screen/cells.ts';
import {clockStore} from '../../hooks/stores/clock.ts';
import {filterStore} from '../../hooks/stores/filter.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {bar, titleBar} from '../kit/bar.ts';
import {fitColumns, scrolledTo, tableRow, withCursor} from '../kit/table.ts';
import {sideLines, stackedColumns, tableColumns, type Part} from './columns.ts';

const NO_MATCH = `No agent matches the filter.\nFIELD:VALUE works with ${Object.keys(FILTER_FIELDS).join(', ')}.`;

type Line = {kind: 'heading'; group: Group} | {kind: 'agent'; agent: Agent; part: number};

type Shape = (agents: readonly Agent[]) => Part[];

export const sideList = agentList(sideLines, {isGrouped: true});
export const stackedList = agentList((agents) => [{columns: stackedColumns(agents)}], {isGrouped: true});
export const zoomedTable = agentList((agents) => [{columns: tableColumns(agents)}], {isGrouped: false});

export const tableHeadings = bar([listingStore, sortStore], (width, theme) => {
  const {column: sorted, reversed} = sortStore.getState();
  const headings = fitColumns(tableColumns(listingStore.getState().agents), width - 1).map((column) => {
    const {title, sort} = column;
    const heading = sort === sorted ? span(title + (reversed ? '↑' : '↓'), theme.accent) : span(title, theme.muted);
    return {
      row: tableRow([{...column, cell: () => toRow(heading)}], undefined, theme),
      onClick: sort && (() => sortBy(sort)),
    };
  });
  return [{row: toRow(span(' '))}, ...headings];
});

export const listTitle = titleBar([listingStore, selectionStore, filterStore, uiStore], (theme) => {
  const {agents} = listingStore.getState();
  const {selectedId} = selectionStore.getState();
  const filter = valueOf(filterStore.getState().agents);
  const marked = markedAgents().length;
  const position = `${agents.findIndex(({id}) => id === selectedId) + 1} of ${agents.length}`;
  return {
    name: toRow(
      span('Agents', theme.strong),
      span(marked > 0 ? ` · ${marked} marked` : '', theme.warning),
      span(filter && ` /${filter}`, theme.warning),
    ),
    aside: toRow(span(position, theme.muted)),
    isFocused: ['list', 'filter'].includes(uiStore.getState().focus),
  };
});

/** Only the lines on the screen are laid out, so a thousand agents cost no more than ten. */
function agentList(shape: Shape, {isGrouped}: {isGrouped: boolean}): Source {
  let top = 0;
  let arranged: {agents: readonly Agent[]; lines: Line[]; parts: Part[]} | undefined;
  let last: {selectedId: string | undefined; basis: unknown[]} | undefined;
  const unselectedRows = new Map<Line, Row>();

  return {
    watches: [listingStore, selectionStore, clockStore, themeStore],
    paint({width, height}) {
      const theme = themeStore.getState();
      const {agents} = listingStore.getState();
      const {selectedId, marks} = selectionStore.getState();
      if (arranged?.agents !== agents) {
        const parts = shape(agents);
        arranged = {agents, parts, lines: linesOf(agents, parts, isGrouped)};
      }
      if (agents.length === 0) return {rows: paragraph(NO_MATCH, width - 1, theme.muted).map((row) => [BLANK, ...row])};

      const {lines} = arranged;
      const parts = arranged.parts.map(({columns}) => fitColumns(columns, width - 1));
      const at = lines.findIndex((line) => line.kind === 'agent' && line.agent.id === selectedId);
      top = scrolledTo(top, [at - 1, at + Math.max(1, parts.length - 1)], lines.length, height);

      // When only the cursor has moved, the other rows are kept, and the compositor passes over them too.
      const basis = [agents, marks, theme, width, clockStore.getState()];
      const isOnlyAMove = last?.selectedId !== selectedId && basis.every((part, index) => part === last?.basis[index]);
      if (!isOnlyAMove) unselectedRows.clear();
      last = {selectedId, basis};

      const draw = (line: Line): Row => {
        if (line.kind === 'agent' && line.agent.id === selectedId) return rowOf(line, parts, true, width);
        const row = unselectedRows.get(line) ?? rowOf(line, parts, false, width);
        unselectedRows.set(line, row);
        return row;
      };
      return {rows: lines.slice(top, top + height).map(draw)};
    },
    onMouse(mouse) {
      const line = arranged?.lines[top + mouse.y];
      if (mouse.action === 'press') uiStore.setState({focus: 'list'});
      if (mouse.action === 'press' && line?.kind === 'agent') select(line.agent.id);
      if (wheelLines(mouse) !== 0 && uiStore.getState().focus === 'list') moveSelection(Math.sign(wheelLines(mouse)));
    },
  };
}

function rowOf(line: Line, parts: readonly Part['columns'][], isSelected: boolean, width: number): Row {
  const theme = themeStore.getState();
  if (line.kind === 'heading') return toRow(span(` ${line.group.title}`, {...theme[line.group.tone], bold: true}));
  return withCursor(tableRow(parts[line.part] ?? [], line.agent, theme), isSelected, width, theme);
}

function linesOf(agents: readonly Agent[], parts: readonly Part[], isGrouped: boolean): Line[] {
  const lines: Line[] = [];
  let current: Group | undefined;
  for (const agent of agents) {
    const group = positionOf(agent)?.group ?? groupOf(agent);
    if (isGrouped && group !== current) lines.push({kind: 'heading', group});
    current = group;
    for (const [part, {isFor}] of parts.entries()) if (isFor?.(agent) ?? true) lines.push({kind: 'agent', agent, part});
  }
  return lines;
}

import type {Card} from '../../daemon-client/records/bead.ts';
import {setFilter} from '../stores/filter.ts';
import {uiStore} from '../stores/ui.ts';
import {boardStore, cardAt, selectedColumn, shownColumns, type Column, type Cursor} from './store.ts';

export function cursorAt(column: Column | undefined, wanted: number): Cursor {
  const index = Math.max(0, Math.min((column?.count ?? 0) - 1, wanted));
  return {queue: column?.name, index, id: cardAt(column, index)?.id};
}

/** Where a bead is among the cards that were read. */
export function cursorOn(columns: readonly Column[], id: string | undefined): Cursor | undefined {
  for (const {name, cards, offset} of columns) {
    const at = cards.findIndex((card) => card.id === id);
    if (at >= 0) return {queue: name, index: offset + at, id};
  }
  return undefined;
}

export function moveInColumn(steps: number): void {
  boardStore.setState(({cursor}) => ({cursor: cursorAt(selectedColumn(), cursor.index + steps)}));
}

export function moveAcross(step: 1 | -1): void {
  const [columns, {cursor}] = [shownColumns(), boardStore.getState()];
  const next = columns[columns.findIndex(({name}) => name === cursor.queue) + step];
  if (next) boardStore.setState({cursor: cursorAt(next, 0)});
}

export function showProject(project: string): void {
  if (project === boardStore.getState().board?.project) return;
  boardStore.setState({...boardStore.getInitialState(), project});
}

/** Selects a bead, whatever view, project or filter was in the way. */
export function revealBead({id, project}: Pick<Card, 'id' | 'project'>): void {
  showProject(project);
  const listed = cursorOn(shownColumns(), id);
  if (!listed) setFilter('board', '');
  boardStore.setState({cursor: listed ?? {queue: undefined, index: 0, id}});
  uiStore.setState({view: 'board', focus: 'list'});
}

import {createStore} from 'zustand/vanilla';
import type {Output} from '../../daemon-client/catalog/index.ts';
import type {Agent} from '../../daemon-client/records/agent.ts';
import type {BeadDetail, Card} from '../../daemon-client/records/bead.ts';
import type {Role} from '../../daemon-client/records/role.ts';
import type {Stand} from '../../daemon-client/records/stand.ts';
import {agentById} from '../stores/fleet.ts';

export type Board = Output<'bd.board'>;
export type Column = Board['columns'][number];

export interface Cursor {
  queue: string | undefined;
  /** Its place in the whole queue, of which only a page is here. */
  index: number;
  /** The bead that it stays with. It has none in an empty queue, or while its page is on its way. */
  id: string | undefined;
}

interface BoardState {
  /** The one that the operator chose. */
  project: string | undefined;
  /** With only the columns that are shown. */
  board: Board | undefined;
  /** Every queue, shown or not. */
  queues: readonly Pick<Column, 'name' | 'kind'>[];
  /** Why the board could not be read. */
  failure: string | undefined;
  cursor: Cursor;
  detail: BeadDetail | undefined;
  /** The bead whose detail could not be read, and why. */
  unreadable: {id: string; why: string} | undefined;
  roles: readonly Role[];
  /** Why the roles could not be read. */
  rolesProblem: string | undefined;
  /** Only one that has a port, or has been used. */
  stand: Stand | undefined;
}

/** The board as it was last read, and the operator's place on it. */
export const boardStore = createStore<BoardState>(() => ({
  project: undefined,
  board: undefined,
  queues: [],
  failure: undefined,
  cursor: {queue: undefined, index: 0, id: undefined},
  detail: undefined,
  unreadable: undefined,
  roles: [],
  rolesProblem: undefined,
  stand: undefined,
}));

export function shownColumns(): readonly Column[] {
  return boardStore.getState().board?.columns ?? [];
}

export function cardAt(column: Column | undefined, index: number): Card | undefined {
  return column?.cards[index - column.offset];
}

export function selectedColumn(): Column | undefined {
  const {queue} = boardStore.getState().cursor;
  return shownColumns().find(({name}) => name === queue);
}

export function selectedCard(): Card | undefined {
  const {id} = boardStore.getState().cursor;
  return selectedColumn()?.cards.find((card) => card.id === id);
}

/** Its holder, or else the agent whose checkout has its work. */
export function agentOfCard(card: Card): Agent | undefined {
  return agentById(card.holder_id ?? card.agent_id ?? undefined);
}

/** What names a bead in a request. */
export function selectorOf({id, project}: Card): {bead: string; project: string} {
  return {bead: id, project};
}

import {createStore} from 'zustand/vanilla';
import type {Hit} from '../../daemon-client/records/history.ts';
import {LIST_STEPS, type PaletteEntry} from '../dialogs/palette.ts';
import {nameOf, type Typed} from '../input/input.ts';
import {edit, fieldWith, valueOf, type TextField} from '../input/text-field.ts';
import {explain} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {closeDialog, uiStore} from '../stores/ui.ts';
import {visitHit} from './visit-hit.ts';

const WANTED = {limit: 200, context: 8};

export type Outcome =
  {kind: 'unasked'} | {kind: 'searching'} | {kind: 'failed'; reason: string} | {kind: 'found'; hits: readonly Hit[]};

interface Search {
  query: TextField;
  outcome: Outcome;
  index: number;
}

export const searchStore = createStore<Search>(() => ({query: fieldWith(), outcome: {kind: 'unasked'}, index: 0}));

export const SEARCH_HINTS = {enter: 'search, or go to the hit', '↑↓': 'move', 'ctrl+u': 'clear', esc: 'close'};

/** With no text it shows the last search again, so that its hits can be visited in turn. */
export function openSearch(text?: string): void {
  uiStore.setState({dialog: {kind: 'search', press}});
  if (text === undefined) return;
  searchStore.setState({query: fieldWith(text), outcome: {kind: 'unasked'}});
  void ask();
}

/** What the palette offers for any text. */
export function searchEntry(text: string): PaletteEntry {
  return {title: `Search goals, logs and transcripts for “${text}”`, aside: '', run: () => openSearch(text)};
}

export function foundHits(): readonly Hit[] {
  const {outcome} = searchStore.getState();
  return outcome.kind === 'found' ? outcome.hits : [];
}

export function moveSearch(steps: number): void {
  searchStore.setState(({index}) => ({index: Math.max(0, Math.min(foundHits().length - 1, index + steps))}));
}

export function chooseHit(index: number): void {
  const hit = foundHits()[index];
  if (!hit) return;
  searchStore.setState({index});
  closeDialog();
  visitHit(hit);
}

function press(input: Typed): void {
  const {query, outcome, index} = searchStore.getState();
  const name = nameOf(input);
  const step = LIST_STEPS[name];
  if (step) return moveSearch(step);
  if (name === 'esc' || name === 'ctrl+c') return closeDialog();
  if (name === 'enter') return foundHits().length > 0 ? chooseHit(index) : void ask();

  const edited = edit(query, input);
  searchStore.setState({query: edited, outcome: valueOf(edited) === valueOf(query) ? outcome : {kind: 'unasked'}});
}

/** A search reads every log, so it is asked for with Enter, and not at each key. */
async function ask(): Promise<void> {
  const text = valueOf(searchStore.getState().query).trim();
  if (!text || searchStore.getState().outcome.kind === 'searching') return;
  const searching: Outcome = {kind: 'searching'};
  searchStore.setState({outcome: searching, index: 0});
  const outcome = await surroundings.daemon.call('search', {text, ...WANTED}).then(
    (hits): Outcome => ({kind: 'found', hits}),
    (error: unknown): Outcome => ({kind: 'failed', reason: explain(error)}),
  );
  if (searchStore.getState().outcome === searching) searchStore.setState({outcome});
}

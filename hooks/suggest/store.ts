import {isDeepStrictEqual} from 'node:util';
import {createStore} from 'zustand/vanilla';
import type {Input} from '../../daemon-client/catalog/index.ts';
import type {Suggestion, SuggestionSet} from '../../daemon-client/records/suggestion.ts';
import {standingOf} from '../../daemon-client/suggestion-text.ts';
import {valueOf} from '../input/text-field.ts';
import {compileFilter, filterStore} from '../stores/filter.ts';
import {surroundings} from '../stores/surroundings.ts';

export type Request = Pick<Input<'suggest.generate'>, 'n' | 'prompt' | 'scope' | 'project'>;

export interface Suggesting {
  set: SuggestionSet | undefined;
  /** The items that the filter keeps, and the one under the cursor. */
  items: readonly Suggestion[];
  uuid: string | undefined;
  /** The latest request for a new set. */
  request: Request;
  asking: {since: number; controller: AbortController} | undefined;
  /** Why there is no new set. */
  failure: string | undefined;
  isLoading: boolean;
  /** The item whose run has been ordered, until the daemon has answered. */
  starting: string | undefined;
  /** What was run from here, oldest first. */
  ran: readonly Chosen[];
}

/** An item, with the set that it is in. */
export interface Chosen {
  set: SuggestionSet;
  item: Suggestion;
}

export const suggestStore = createStore<Suggesting>(() => ({
  set: undefined,
  items: [],
  uuid: undefined,
  request: {},
  asking: undefined,
  failure: undefined,
  isLoading: false,
  starting: undefined,
  ran: [],
}));

const FILTER_FIELDS = {state: standingOf, type: ({type}: Suggestion) => type};

export function chosen(): Chosen | undefined {
  const {set, items, uuid} = suggestStore.getState();
  const item = items.find((candidate) => candidate.uuid === uuid);
  return set && item && {set, item};
}

/** How the daemon's operations name an item. */
export function addressOf({set, item}: Chosen): {set: string; item: string} {
  return {set: set.uuid, item: item.uuid};
}

export function isRunning({last_run_status: status}: Suggestion): boolean {
  return status === 'running';
}

export function moveInSuggestions(steps: number): void {
  const {items, uuid} = suggestStore.getState();
  const index = items.findIndex((item) => item.uuid === uuid) + steps;
  suggestStore.setState({uuid: items[Math.max(0, Math.min(items.length - 1, index))]?.uuid});
}

/** The cursor stays with its item. In another set, it starts on a run, or on the first that waits for a decision. */
export function showSet(set: SuggestionSet): void {
  const filter = valueOf(filterStore.getState().suggest);
  const wordsOf = (item: Suggestion) => [item.name, item.reason, item.command, standingOf(item)].join(' ');
  const items = set.suggestions.filter(compileFilter(filter, FILTER_FIELDS, wordsOf));
  const wanted =
    items.find(({uuid}) => uuid === suggestStore.getState().uuid) ??
    items.find(isRunning) ??
    items.find((item) => standingOf(item) === 'ready');
  suggestStore.setState({set, items, uuid: (wanted ?? items[0])?.uuid});
}

const reads = {sent: 0, shown: 0};

/** Reads a set again. If it is on the screen, that is brought up to date, unless a later read has done so. */
export async function reread({uuid}: SuggestionSet, client = surroundings.reader): Promise<SuggestionSet> {
  const turn = (reads.sent += 1);
  const fresh = await client.call('suggest.show', {set: uuid});
  const {set} = suggestStore.getState();
  if (set?.uuid !== uuid || turn < reads.shown) return fresh;
  reads.shown = turn;
  if (!isDeepStrictEqual(set, fresh)) showSet(fresh);
  return fresh;
}

import {createStore} from 'zustand/vanilla';
import {nameOf, type Typed} from '../input/input.ts';
import {edit, fieldWith, type TextField} from '../input/text-field.ts';
import {uiStore, type View} from './ui.ts';

/** Each view has a filter of its own. */
export const filterStore = createStore<Record<View, TextField>>(() => ({
  agents: fieldWith(),
  inbox: fieldWith(),
  landing: fieldWith(),
  board: fieldWith(),
  suggest: fieldWith(),
  feed: fieldWith(),
  nodes: fieldWith(),
}));

export function setFilter(view: View, text: string): void {
  filterStore.setState({[view]: fieldWith(text)});
}

export function pressInFilter(input: Typed): void {
  const {view} = uiStore.getState();
  if (['esc', 'ctrl+c'].includes(nameOf(input))) setFilter(view, '');
  else if (!['enter', 'down', 'up', 'tab'].includes(nameOf(input))) {
    return filterStore.setState((filters) => ({[view]: edit(filters[view], input)}));
  }
  uiStore.setState({focus: 'list'});
}

/**
 * Every word must match. `key:a,b` wants that field to start with `a` or `b`, any other word must occur in the
 * text, and a leading `-` turns a word round. Letter case is ignored.
 */
export function compileFilter<Item>(
  filter: string,
  fields: Record<string, (item: Item) => string | null>,
  textOf: (item: Item) => string,
): (item: Item) => boolean {
  const fold = (text: string | null) => (text ?? '').normalize().toLowerCase();
  const tests = (fold(filter).match(/\S+/g) ?? []).map((word) => {
    const isNegated = word.length > 1 && word.startsWith('-');
    const term = isNegated ? word.slice(1) : word;
    const [, key = '', values = ''] = /^(\w+):(.*)$/.exec(term) ?? [];
    const field = Object.hasOwn(fields, key) ? fields[key] : undefined;
    const matches = field
      ? (item: Item) => (values.match(/[^,]+/g) ?? ['']).some((value) => fold(field(item)).startsWith(value))
      : (item: Item) => fold(textOf(item)).includes(term);
    return (item: Item) => matches(item) !== isNegated;
  });
  return (item) => tests.every((test) => test(item));
}

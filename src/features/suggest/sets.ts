import {randomUUID} from 'node:crypto';
import {EventEmitter} from 'node:events';
import {Refusal} from '../../../daemon-client/errors.ts';
import type {Feed} from '../../platform/store/feed.ts';
import type {Store} from '../../platform/store/store.ts';
import type {Draft} from './items/draft.ts';
import type {Subject} from './items/subject.ts';
import type {ItemRow, SetRow} from './rows.ts';

type NewItem = Draft & {subject: Subject | undefined};

/** The stored sets and their items. */
export class Sets extends EventEmitter<{changed: [setId: string]}> {
  readonly #store: Store;
  readonly #feed: Feed;

  constructor(store: Store, feed: Feed) {
    super();
    this.#store = store;
    this.#feed = feed;
  }

  add(fields: Omit<SetRow, 'id' | 'created_at'>, items: readonly NewItem[], news: string): SetRow {
    const set = {...fields, id: randomUUID(), created_at: new Date().toISOString()};
    this.#change(set.id, () => {
      this.#store.insert('suggestion_sets', set);
      items.forEach((item, index) => this.#store.insert('suggestions', itemRow(set.id, index + 1, item)));
      this.#feed.append('suggest.created', news);
    });
    return set;
  }

  addEdited(original: ItemRow, item: NewItem): ItemRow {
    const {set_id: setId, id} = original;
    const row = {...itemRow(setId, this.itemsOf(setId).length + 1, item), edited_from: id};
    this.#change(setId, () => this.#store.insert('suggestions', row));
    return row;
  }

  dismiss(item: ItemRow, isDismissed: boolean): ItemRow {
    const change = {dismissed: Number(isDismissed)};
    this.#change(item.set_id, () => this.#store.update('suggestions', item.id, change));
    return {...item, ...change};
  }

  newest(limit: number): SetRow[] {
    return this.#store.all<SetRow>('SELECT * FROM suggestion_sets ORDER BY created_at DESC, rowid DESC LIMIT ?', limit);
  }

  itemsOf(setId: string): ItemRow[] {
    return this.#store.all<ItemRow>('SELECT * FROM suggestions WHERE set_id = ? ORDER BY number', setId);
  }

  /** By a prefix of its UUID, or as `latest`. */
  find(text: string): SetRow {
    const prefix = text.toLowerCase();
    const guidance = '`caco suggest list` shows the sets, and `caco suggest` makes one.';
    if (prefix === 'latest') return only(this.newest(1), 'set of suggestions', guidance);
    const sql = 'SELECT * FROM suggestion_sets WHERE substr(id, 1, length(?)) = ? LIMIT 2';
    return only(this.#store.all<SetRow>(sql, prefix, prefix), `set ${text}`, guidance);
  }

  /** One to three digits are an item's number, and never a prefix. */
  findItem({set: setText, item: text}: {set: string; item: string}): {set: SetRow; item: ItemRow} {
    const set = this.find(setText);
    const isMeant = ({id, number}: ItemRow) =>
      /^\d{1,3}$/.test(text) ? number === Number(text) : id.startsWith(text.toLowerCase());
    const guidance = `\`caco suggest show ${set.id}\` shows its items.`;
    return {set, item: only(this.itemsOf(set.id).filter(isMeant), `item ${text} in that set`, guidance)};
  }

  #change(setId: string, write: () => void): void {
    this.#store.transaction(() => {
      write();
      this.#store.afterCommit(() => this.emit('changed', setId));
    });
  }
}

function only<Row>([row, other]: readonly Row[], what: string, guidance: string): Row {
  if (!row) throw new Refusal('suggest_not_found', `There is no ${what}`, {guidance});
  if (other) throw new Refusal('suggest_ambiguous', `There is more than one ${what}`, {guidance});
  return row;
}

function itemRow(setId: string, number: number, item: NewItem): ItemRow {
  const {name, reason, type, args, script, command, allowMultipleRuns, error, subject} = item;
  return {
    ...{id: randomUUID(), set_id: setId, number, name, reason, type, script, command},
    args: args && JSON.stringify(args),
    allow_multiple_runs: Number(allowMultipleRuns),
    parse_error: error ?? null,
    subject: subject ? JSON.stringify(subject) : null,
    dismissed: 0,
    edited_from: null,
  };
}

import type {Machine} from '../../../daemon-client/records/compute.ts';
import type {Bookmark} from '../../platform/nats/broker.ts';
import type {Store} from '../../platform/store/store.ts';

interface Kinds {
  /** Tells this node from another of the same name. */
  identity: string;
  draining: boolean;
  /** Set on a node that another has made for one agent. */
  machine: Machine;
  /** The events of this node's feed up to `floor` are never sent, and those up to `sent` have been. */
  outbox: {floor: number; sent: number};
  bookmark: Bookmark;
  /** By a node's identity: the last of its events that this one has. */
  [received: `received ${string}`]: number;
  /** By project: the node that it was adopted from. */
  [adopted: `adopted ${string}`]: string;
}

/** The few facts that the cluster keeps in the store. */
export class Notes {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  get<Key extends keyof Kinds>(key: Key): Kinds[Key] | undefined {
    const row = this.#store.get<{value: string}>('SELECT value FROM cluster_notes WHERE id = ?', key);
    return row && (JSON.parse(row.value) as Kinds[Key]);
  }

  set<Key extends keyof Kinds>(key: Key, value: Kinds[Key]): Kinds[Key] {
    this.#store.run('INSERT OR REPLACE INTO cluster_notes VALUES (?, ?)', key, JSON.stringify(value));
    return value;
  }
}

import {Refusal, type Envelope} from '../../daemon-client/errors.ts';
import type {Store} from '../platform/store/store.ts';

const KEPT_FOR_MS = 7 * 24 * 60 * 60 * 1000;

interface Attempt {
  operation: string;
  outcome: Promise<Envelope>;
}

/** Answers a repeated request with its first outcome, whether that is stored or still to come. */
export class Outcomes {
  readonly #store: Store;
  readonly #underWay = new Map<string, Attempt>();

  constructor(store: Store) {
    this.#store = store;
  }

  /** `operation` tells a repeat from another request that was given the same ID. */
  async once(id: string, operation: string, perform: () => Promise<Envelope>): Promise<Envelope> {
    const earlier = this.#underWay.get(id) ?? this.#stored(id);
    if (earlier?.operation === operation) return earlier.outcome;
    if (earlier) {
      throw new Refusal('request_id_reused', 'This request ID was first used for another request', {
        guidance: 'Give each request an ID of its own.',
      });
    }

    const attempt = {operation, outcome: perform()};
    this.#underWay.set(id, attempt);
    try {
      const outcome = await attempt.outcome;
      if (outcome.ok || !outcome.error.retryable) this.#remember(id, operation, outcome);
      return outcome;
    } finally {
      this.#underWay.delete(id);
    }
  }

  #stored(id: string): Attempt | undefined {
    const row = this.#store.get<{operation: string; outcome: string}>('SELECT * FROM requests WHERE id = ?', id);
    return row && {operation: row.operation, outcome: Promise.resolve(JSON.parse(row.outcome) as Envelope)};
  }

  #remember(id: string, operation: string, outcome: Envelope): void {
    this.#store.transaction(() => {
      this.#store.run('DELETE FROM requests WHERE at < ?', new Date(Date.now() - KEPT_FOR_MS).toISOString());
      this.#store.insert('requests', {id, operation, outcome: JSON.stringify(outcome), at: new Date().toISOString()});
    });
  }
}

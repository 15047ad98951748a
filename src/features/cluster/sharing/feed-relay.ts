import {messageOf} from '../../../../daemon-client/errors.ts';
import type {Bookmark} from '../../../platform/nats/broker.ts';
import type {FeedRow} from '../../../platform/store/feed.ts';
import type {Shared} from '../below.ts';
import {question} from '../mesh/question.ts';

/** Together these keep an entry below the 1 MiB that a broker takes by default. */
const BATCH = 32;
const LONGEST_TEXT = 4000;
/** How much of its past a node brings into a cluster. */
const HISTORY = 1000;

/** Some events of one node. `after` is the event before them, or 0 for the first that it has ever sent. */
interface Entry {
  origin: string;
  after: number;
  events: FeedRow[];
}

type Needs = Pick<Shared, 'log' | 'store' | 'feed' | 'notes' | 'mesh' | 'peers'> & {identity: () => string};

/**
 * The feed table is the outbox, and JetStream only carries it. A node takes each other node's events in order and once.
 * One that finds itself behind has them sent again, so it does not matter what the broker has lost.
 */
export class FeedRelay {
  /** Why events do not travel, although the broker answers. */
  problem: string | undefined;
  readonly #needs: Needs;
  readonly #askAgain: (node: string, details: {after: number}) => Promise<null>;
  /** By identity: where this node was at the last beat, if it was behind. */
  readonly #behind = new Map<string, number>();
  #following: Promise<(() => void) | undefined> | undefined;
  #isSending = false;
  #rewindTo: number | undefined;

  constructor(needs: Needs) {
    this.#needs = needs;
    const {feed, mesh} = needs;
    this.#askAgain = question<{after: number}, null>(needs, 'resend', ({after}) => {
      this.#rewindTo = Math.min(after, this.#rewindTo ?? after);
      void this.#send();
      return null;
    });
    mesh.on('connected', () => this.#follow());
    mesh.on('beat', () => this.#check());
    feed.on('appended', () => void this.#send());
  }

  get sent(): number {
    return this.#needs.notes.get('outbox')?.sent ?? 0;
  }

  #follow(): void {
    const {notes, mesh} = this.#needs;
    void this.#following?.then((stop) => stop?.());
    this.problem = undefined;
    this.#following = mesh.broker
      ?.followJournal(notes.get('bookmark'), (data, at) => this.#tryToTake(data, at))
      .catch((error: unknown) => void this.#fail(error));
    void this.#send();
  }

  async #send(): Promise<void> {
    const {notes, feed, mesh, identity} = this.#needs;
    if (this.#isSending || !mesh.broker) return;
    this.#isSending = true;
    try {
      await this.#following;
      const floor = notes.get('outbox')?.floor ?? Math.max(0, (feed.read({limit: 1})[0]?.seq ?? 0) - HISTORY);
      let sent = Math.max(floor, this.sent);
      while (mesh.broker && !this.problem) {
        sent = Math.max(floor, Math.min(sent, this.#rewindTo ?? sent));
        this.#rewindTo = undefined;
        const events = feed.ownAfter(sent, BATCH).map((event) => ({...event, text: event.text.slice(0, LONGEST_TEXT)}));
        const last = events.at(-1);
        if (!last) return;
        const entry: Entry = {origin: identity(), after: sent === floor ? 0 : sent, events};
        await mesh.broker.appendToJournal(Buffer.from(JSON.stringify(entry)));
        sent = notes.set('outbox', {floor, sent: last.seq}).sent;
      }
    } catch (error) {
      this.#fail(error);
    } finally {
      this.#isSending = false;
    }
  }

  /** What cannot be stored now is asked for again. */
  #tryToTake(data: Uint8Array, bookmark: Bookmark): void {
    try {
      this.#take(data, bookmark);
    } catch (err) {
      this.#needs.log.warn({err}, "another node's events could not be stored");
    }
  }

  #take(data: Uint8Array, bookmark: Bookmark): void {
    const {store, feed, notes, identity} = this.#needs;
    const {origin, after, events} = JSON.parse(Buffer.from(data).toString()) as Entry;
    if (origin === identity()) return;
    const known = notes.get(`received ${origin}`) ?? 0;
    const news = after <= known ? events.filter(({seq}) => seq > known) : [];
    const last = news.at(-1);
    if (!last) return;
    store.transaction(() => {
      for (const event of news) feed.receive(event);
      notes.set(`received ${origin}`, last.seq);
      notes.set('bookmark', bookmark);
    });
  }

  #check(): void {
    const {notes, mesh, peers} = this.#needs;
    if (!mesh.broker) return;
    let isStuck = false;
    for (const {presence, isLive} of peers.all()) {
      const {identity, name, feed_sent: sent} = presence;
      const known = notes.get(`received ${identity}`) ?? 0;
      if (isLive && this.#behind.get(identity) === known) {
        isStuck = true;
        // The next beat asks again.
        this.#askAgain(name, {after: known}).catch(() => undefined);
      }
      if (known < sent) this.#behind.set(identity, known);
      else this.#behind.delete(identity);
    }
    if (isStuck || this.problem) this.#follow();
  }

  #fail(error: unknown): void {
    this.problem = `the feed does not travel, for want of JetStream: ${messageOf(error)}`;
  }
}

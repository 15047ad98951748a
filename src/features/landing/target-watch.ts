import {EventEmitter} from 'node:events';
import {join} from 'node:path';
import type {Logger} from 'pino';
import {lookUp} from '../../platform/files/look-up.ts';
import {updateCanonical} from '../checkouts/canonical.ts';
import type {CheckoutRow} from '../checkouts/checkout-row.ts';
import {isUrl} from '../checkouts/remotes.ts';

const LOOK_MS = 1000;
/** A repository on this machine is also fetched whenever its refs are touched. */
const FETCH_MS = 60_000;

/** One target branch of one repository. */
export type Line = Pick<CheckoutRow, 'canonical' | 'remote' | 'target'>;

export function lineKey({canonical, target}: Line): string {
  return `${canonical} ${target}`;
}

/** Keeps the canonical copy of each target branch that somebody cares about up to date. */
export class TargetWatch extends EventEmitter<{fetched: [line: Line, tip: string]}> {
  /** Each says which branches it cares about. They are asked every second, so they must answer from memory. */
  readonly interests: (() => Iterable<Line>)[] = [];
  readonly #log: Logger;
  readonly #lastFetches = new Map<string, {at: number; fingerprint: string}>();
  readonly #polling = new Set<string>();

  constructor(log: Logger) {
    super();
    this.#log = log;
  }

  start(): void {
    setInterval(() => this.#look(), LOOK_MS);
  }

  /** Resolves to the branch's commit. */
  async fetch({canonical, remote, target}: Line): Promise<string> {
    const line = {canonical, remote, target};
    this.#lastFetches.set(lineKey(line), {at: performance.now(), fingerprint: fingerprintOf(line)});
    const tip = await updateCanonical(canonical, remote, target);
    this.emit('fetched', line, tip);
    return tip;
  }

  #look(): void {
    const lines = new Map(this.interests.flatMap((interest) => [...interest()]).map((line) => [lineKey(line), line]));
    for (const [key, line] of lines) {
      const last = this.#lastFetches.get(key);
      const isFresh = last && performance.now() - last.at < FETCH_MS && last.fingerprint === fingerprintOf(line);
      if (isFresh || this.#polling.has(key)) continue;

      this.#polling.add(key);
      this.fetch(line)
        .catch((err: unknown) => this.#log.warn({err, target: line.target}, 'a target branch could not be fetched'))
        .finally(() => this.#polling.delete(key));
    }
  }
}

/** Changes whenever git writes the branch or a tag, without starting git to find out. */
function fingerprintOf({remote, target}: Line): string {
  if (isUrl(remote)) return '';
  const gitFolder = lookUp(join(remote, '.git'))?.isDirectory() ? join(remote, '.git') : remote;
  const places = [`refs/heads/${target}`, 'refs/tags', 'packed-refs', 'reftable'];
  return places.map((place) => lookUp(join(gitFolder, place))?.ctimeMs).join();
}

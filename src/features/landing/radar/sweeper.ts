import {rm} from 'node:fs/promises';
import {join} from 'node:path';
import {writeFile} from '../../../platform/files/write-file.ts';
import {changedPaths} from '../../checkouts/diff.ts';
import {Merger, type Merge} from '../../checkouts/merge.ts';
import {CommitsToMerge} from './commits-to-merge.ts';
import {Footprint} from './footprint.ts';

/** One agent's work: a checkpoint, and where its unlanded part begins. */
export interface Side {
  id: string;
  checkpoint: string;
  base: string;
}

/** One side, which conflicts with the target, or two that conflict with each other. */
export interface Clash {
  ids: string[];
  files: string[];
}

type Pair = readonly [Side, Side];

/** Remembers answers for as long as each sweep asks for them again. */
class Memo<Value> {
  #last = new Map<string, Value>();
  #next = new Map<string, Value>();

  get(key: string): Value | undefined {
    const value = this.#next.get(key) ?? this.#last.get(key);
    return value === undefined ? undefined : this.set(key, value);
  }

  set(key: string, value: Value): Value {
    this.#next.set(key, value);
    return value;
  }

  turn(): void {
    [this.#last, this.#next] = [this.#next, new Map<string, Value>()];
  }
}

/** Finds the conflicts on one target with real merges. It merges only what overlaps, and nothing twice. */
export class Sweeper {
  /** How many merges it has made. */
  merges = 0;
  readonly #canonical: string;
  readonly #objects: string;
  readonly #footprints = new Memo<Footprint>();
  readonly #verdicts = new Memo<Merge>();

  constructor(canonical: string, name: string) {
    this.#canonical = canonical;
    this.#objects = join(canonical, 'caco', `radar-${name}`);
  }

  /** Sweeps take turns. Every side is merged with the target, and those that `pairsUp` with each other. */
  async sweep(sides: readonly Side[], tip: string, pairsUp: (side: Side) => boolean): Promise<Clash[]> {
    const prints = new Map<Side, Footprint>();
    const behind: Side[] = [];
    for (const side of sides) {
      const print = await this.#footprint(side.base, side.checkpoint);
      prints.set(side, print);
      if (side.base !== tip && print.overlaps(await this.#footprint(side.base, tip))) behind.push(side);
    }
    const live = [...prints].filter(([side]) => pairsUp(side));
    const pairs = live.flatMap(([one, print], index) =>
      live
        .slice(index + 1)
        .flatMap(([other, otherPrint]): Pair[] => (print.overlaps(otherPrint) ? [[one, other]] : [])),
    );

    const keyOf = (group: readonly Side[]) => {
      const dependsOnTip = group.length === 1 || group[0]?.base !== group[1]?.base;
      return [...group.flatMap(({base, checkpoint}) => [base, checkpoint]), dependsOnTip && tip].join();
    };
    const groups = [...behind.map((side) => [side]), ...pairs];
    const unknown = groups.filter((group) => !this.#verdicts.get(keyOf(group)));
    (await this.#merge(unknown, tip)).forEach((merge, index) => this.#verdicts.set(keyOf(unknown[index] ?? []), merge));

    const clashes = groups.flatMap((group) => {
      const {isClean = true, files = []} = this.#verdicts.get(keyOf(group)) ?? {};
      return isClean ? [] : {ids: group.map(({id}) => id), files};
    });
    this.#footprints.turn();
    this.#verdicts.turn();
    return clashes;
  }

  async #footprint(from: string, to: string): Promise<Footprint> {
    const key = `${from} ${to}`;
    return (
      this.#footprints.get(key) ??
      this.#footprints.set(key, new Footprint(await changedPaths(this.#canonical, from, to)))
    );
  }

  /** What the merges write goes into a folder of their own, and is gone afterwards. */
  async #merge(groups: readonly (readonly Side[])[], tip: string): Promise<Merge[]> {
    if (groups.length === 0) return [];
    writeFile(join(this.#objects, 'info/alternates'), '../../objects\n');
    try {
      const merger = await Merger.open(this.#canonical, tip, this.#objects);
      const commits = new CommitsToMerge(merger, tip);
      const pairs: [string, string][] = [];
      for (const [one, other] of groups) {
        if (one) pairs.push(await (other ? commits.ofPair(one, other) : commits.withTarget(one)));
      }
      this.merges += pairs.length;
      return await merger.mergeAll(pairs);
    } finally {
      await rm(this.#objects, {recursive: true, force: true});
    }
  }
}

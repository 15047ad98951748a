import {derivedFrom} from './marks.ts';

const MOST_VALUES = 16;

/** Each value that a variable may have by now. `undefined` is that of one that is not set. */
type Values = readonly (string | undefined)[];

/** A variable with several values was read. Whoever catches this tries again with each. */
export class Undecided extends Error {
  readonly variable: string;
  readonly values: Values;

  constructor(variable: string, values: Values) {
    super(variable);
    this.variable = variable;
    this.values = values;
  }
}

/** A shell's variables, with a journal by which a subshell or a branch is undone. */
export class Variables {
  readonly #values = new Map<string, Values>();
  readonly #journal: [name: string, before: Values][] = [];
  readonly #inherited: (name: string) => string | undefined;
  readonly #knowsEnvironment: boolean;

  constructor(inherited: (name: string) => string | undefined, {knowsEnvironment}: {knowsEnvironment: boolean}) {
    this.#inherited = inherited;
    this.#knowsEnvironment = knowsEnvironment;
  }

  all(name: string): Values {
    return this.#values.get(name) ?? [this.#inherited(name)];
  }

  get(name: string): string | undefined {
    const values = this.all(name);
    if (values.length > 1) throw new Undecided(name, values);
    return values[0];
  }

  set(name: string, ...values: Values): void {
    const distinct = [...new Set(values)];
    const surplus = distinct.splice(MOST_VALUES);
    this.#journal.push([name, this.all(name)]);
    this.#values.set(name, surplus.length > 0 ? [...distinct, derivedFrom(surplus.join(''))] : distinct);
  }

  assignedNames(): string[] {
    return [...this.#values.keys()];
  }

  /** Does something and undoes what it assigned, also if it throws. */
  aside<Result>(act: () => Result): {result: Result; changes: Map<string, Values>} {
    const start = this.#journal.length;
    try {
      const result = act();
      return {result, changes: new Map(this.#journal.slice(start).map(([name]) => [name, this.all(name)]))};
    } finally {
      for (const [name, before] of this.#journal.splice(start).reverse()) this.#values.set(name, before);
    }
  }

  /** Follows each of several ways from here. Afterwards a variable may have the value that any of them left. */
  either<Result>(ways: readonly (() => Result)[]): Result[] {
    const outcomes = ways.map((way) => this.aside(way));
    const left = new Map<string, Values[]>();
    for (const [name, values] of outcomes.flatMap(({changes}) => [...changes])) {
      left
        .set(name, left.get(name) ?? [])
        .get(name)
        ?.push(values);
    }
    for (const [name, each] of left) {
      this.set(name, ...new Set([...each.flat(), ...(each.length < ways.length ? this.#whereSkipped(name) : [])]));
    }
    return outcomes.map(({result}) => result);
  }

  /** Gives some variables other values for the time of one command. */
  during<Result>(values: readonly (readonly [string, string])[], act: () => Result): Result {
    const before = values.map(([name]) => [name, this.all(name)] as const);
    for (const [name, value] of values) this.set(name, value);
    const result = act();
    for (const [name, each] of before) this.set(name, ...each);
    return result;
  }

  /** A variable that the text assigns is its own, so after `cd src && out=build` it is that or empty. */
  #whereSkipped(name: string): Values {
    const isOwn = this.#knowsEnvironment && /^\w+$/.test(name);
    return this.all(name).map((value) => (isOwn ? (value ?? '') : value));
  }
}

import {isAbsolute, resolve} from 'node:path';
import {parse, type ParsedScript, type SyntaxNode} from 'unbash';
import type {GuardSettings} from '../../../config/guard-schema.ts';
import {Disk} from '../disk.ts';
import type {Place} from '../place.ts';
import {inheritedValue} from './inherited.ts';
import {isKnown, replaceUnknown, UNKNOWN} from './marks.ts';
import {Variables} from './variables.ts';

const MOST_STEPS = 250_000;
const CHARACTERS_A_STEP = 32;
const DEEPEST = 150;
const LONGEST_QUOTE = 120;

/** What a command reads. It is `undefined` for a terminal, and for a file that the text did not write. */
export type Input = string | undefined;

type Walk = (node: SyntaxNode, shell: Shell, stdin: Input) => string;
type Rules = Pick<GuardSettings, 'deny'> & {allowed: readonly string[]};

export class Denied extends Error {}

/** All that is known at one point of the text. Whatever runs something gives back what that would print. */
export class Shell {
  readonly place: Place;
  readonly rules: Rules;
  readonly variables: Variables;
  readonly disk: Disk;
  /** What the text has written to each file so far. */
  readonly files = new Map<string, string>();
  /** Every body of each name, with its source, since a branch may have skipped any of them. */
  readonly functions = new Map<string, Map<SyntaxNode, string>>();
  readonly aliases = new Map<string, string>();
  /** The functions and aliases that are running, with the number of forks at the time of each call. */
  readonly calls: {name: string; forks: number}[] = [];
  /** What `>(…)` runs once its command has written to it. */
  readonly readers: (() => void)[] = [];
  /** How many pipelines and background jobs lie around the command. */
  forks = 0;
  /** How often the loops around the command repeat it. */
  repeats = 1;
  /** The command as it was written, for a refusal. */
  written = '';
  /** The text that the positions of the current nodes are in. */
  source = '';
  readonly #walk: Walk;
  #steps = 0;
  #depth = 0;
  #isLenient = false;

  constructor(place: Place, rules: Rules, walk: Walk) {
    this.place = place;
    this.rules = rules;
    this.#walk = walk;
    this.variables = new Variables((name) => inheritedValue(name, place), {
      knowsEnvironment: Boolean(place.environment),
    });
    this.disk = new Disk((steps) => this.spend(steps));
  }

  run(node: SyntaxNode, stdin: Input): string {
    return this.deeper(() => this.#walk(node, this, stdin));
  }

  runText(text: string, stdin: Input): string {
    this.spendOn(text);
    return this.within(text, () => this.runScript(parse(text), stdin));
  }

  runScript(script: ParsedScript | undefined, stdin: Input): string {
    if (!script) this.#giveUp('it is nested too deeply');
    const [error] = script.errors ?? [];
    if (error) this.doubt(`it does not parse as bash (${quote(error.message)})`, 'correct it');
    return this.within(script.source ?? this.source, () => this.run(script, stdin));
  }

  within<Result>(source: string, act: () => Result): Result {
    const before = {source: this.source, written: this.written};
    this.source = source;
    try {
      return act();
    } finally {
      Object.assign(this, before);
    }
  }

  subshell<Result>(act: () => Result): Result {
    return this.variables.aside(act).result;
  }

  /** For what may never run, or not as shell text: only what is plainly on the list is refused. */
  leniently(act: () => unknown): void {
    const before = this.#isLenient;
    this.#isLenient = true;
    try {
      this.subshell(act);
    } finally {
      this.#isLenient = before;
    }
  }

  /** The absolute form of a path. It begins with a mark if the folder that it starts from is unknown. */
  path(written: string): string {
    if (isAbsolute(written)) return resolve(written);
    if (!isKnown(written.charAt(0))) return written;
    const cwd = this.variables.get(WORKING_FOLDER) ?? this.place.cwd;
    return isAbsolute(cwd) ? resolve(cwd, written) : `${UNKNOWN}${resolve('/', written)}`;
  }

  refuse(cause: string): never {
    throw new Denied(`${this.written ? `\`${quote(this.written)}\`` : 'The text'} ${cause}`);
  }

  doubt(cause: string, hint: string): void {
    if (!this.#isLenient) this.refuse(`cannot be judged: ${cause}; ${hint}`);
  }

  deeper<Result>(act: () => Result): Result {
    this.spend(1);
    if (this.#depth >= DEEPEST) this.#giveUp('it is nested too deeply');
    this.#depth += 1;
    try {
      return act();
    } finally {
      this.#depth -= 1;
    }
  }

  /** Loops, functions and variables multiply a short text, so the work is limited as well as the length. */
  spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps > MOST_STEPS) this.#giveUp('it does too much to follow');
  }

  spendOn(text: string): string {
    this.spend(text.length / CHARACTERS_A_STEP);
    return text;
  }

  #giveUp(cause: string): never {
    throw new Denied(`The text cannot be judged: ${cause}; split it into simpler commands`);
  }
}

/** It is kept among the variables, under a name that no text can assign, so that branches and subshells cover it. */
export const WORKING_FOLDER = ' cwd';

function quote(text: string): string {
  const line = replaceUnknown(text.slice(0, 4 * LONGEST_QUOTE), '…')
    .replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ')
    .trim();
  return line.length > LONGEST_QUOTE ? `${[...line].slice(0, LONGEST_QUOTE).join('')}…` : line;
}

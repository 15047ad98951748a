import * as z from 'zod';
import type {Environment, Launch, LaunchPlan} from '../../runtimes/runtime.ts';
import type {Narrator} from '../runner/narrator.ts';
import type {ToolProcess} from '../runner/tool-process.ts';
import type {Turn, TurnFailure} from '../turn-files.ts';

/** How to run one turn of one tool. `plan` runs in the daemon, and `follow` in the runner. */
export interface Adapter {
  program: {name: string; install: string};
  /** What the operator does about a missing or expired login. */
  logIn: string;
  exitCodes?: Record<number, TurnFailure['kind']>;
  /** The daemon knows this tool's own protocol, so the runner passes the lines on in both directions. */
  isReadByDaemon?: true;
  plan(launch: Launch): Promise<LaunchPlan & Pick<Turn, 'input' | 'settings'>>;
  /** Gives the tool its prompt, and ends its input when it has no more to hear. */
  follow(turn: Following): Follower;
  /** A turn that approves nothing, to try the login with. */
  trial?: Pick<Turn, 'argv' | 'settings'>;
  /** Asks the tool itself, with no request to a model. */
  isLoggedOut?(ask: Ask, environment: Environment): Promise<boolean>;
}

/** Runs the tool and gives what it printed. Its input ends once it has printed a line that matches `until`. */
export type Ask = (args: string[], exchange?: {send: object[]; until: RegExp}) => Promise<string[]>;

export interface Following extends Pick<Turn, 'input' | 'settings'> {
  tool: ToolProcess;
  narrator: Narrator;
  /** Tells the daemon what a hook would. A trial has no daemon to tell. */
  report?: ((payload: object) => Promise<unknown>) | undefined;
}

export interface Follower {
  /** A line of JSON from the tool's standard output. */
  take(record: object): void;
  /** Any other line from there. Without this, it is shown as a notice. */
  takeText?(line: string): void;
  /** A line of its standard error. Gives true for one that need not be shown. */
  takeComplaint?(line: string): boolean;
  /** Asks the tool to end its turn. Without this, it gets a signal. */
  interrupt?: () => void;
  /** The tool has exited. */
  end?(): void;
}

/** A field whose absence should not cost the rest of a record. */
export const text = z.string().catch('');

/** Content that is either text or a list of blocks, of which only some are text. */
export const content = z
  .union([z.string(), z.array(z.object({text}))])
  .catch('')
  .transform((given) => (typeof given === 'string' ? given : given.map((block) => block.text).join('')));

/** For a tool that keeps nothing from one turn to the next. */
export function withInstructions({instructions, prompt}: Launch): string {
  return [instructions, prompt].filter(Boolean).join('\n\n');
}

export function untrusted(title: string): Error {
  return new Error(`${title} takes a headless turn only in a trusted project. Run \`caco project trust PROJECT\``);
}

/** Even through their protocols, the tools act on a leading `/`, `!` or `@`. */
export function asTask(prompt: string): string {
  return /^\s*[/!@]/.test(prompt) ? `Task: ${prompt}` : prompt;
}

import type {Build, DaemonClient} from '../../daemon-client/client.ts';

export interface Program {
  argv: readonly [string, ...string[]];
  cwd: string | undefined;
  environment: NodeJS.ProcessEnv;
  /** A line to print before it starts. */
  greeting?: string;
}

/** What lies outside the cockpit: the daemon, the terminal, and the shell that opened it. */
export interface Surroundings {
  /** For the operator's orders. It starts the daemon when it must. */
  daemon: DaemonClient;
  /** For whatever the cockpit asks by itself. It never starts the daemon. */
  reader: DaemonClient;
  stateFolder: string;
  cwd: string | undefined;
  environment: NodeJS.ProcessEnv;
  build: Build;
  cacoCommand: readonly [string, ...string[]];
  /** Lends the terminal to a program, and resolves to its exit status. */
  run: (program: Program) => Promise<number | null>;
  copy: (text: string) => void;
  ring: () => void;
  /** Without a title, the terminal gets its own back. */
  setTitle: (title: string | undefined) => void;
  redraw: () => void;
  quit: () => void;
}

export let surroundings: Surroundings;

export function setSurroundings(given: Surroundings): void {
  surroundings = given;
}

import type {Answer, Answered, Dialog, Reading} from '../screens/reading.ts';

const PROGRAMS = {
  tmux: 'tmux',
  herdr: 'herdr',
  none: 'none',
  borrowed_tmux: 'tmux',
  borrowed_herdr: 'herdr',
  borrowed_process: 'none',
} as const;

/** A borrowed host only reads and types into panes that someone else has opened. */
export type HostName = keyof typeof PROGRAMS;

export function programOf(host: HostName) {
  return PROGRAMS[host];
}

export function isBorrowed({host}: {host: HostName}): boolean {
  return host !== programOf(host);
}

/** A guest is a pi that has joined the fleet by itself. Caco knows its process, and not its terminal. */
export function isGuest({host}: {host: HostName}): boolean {
  return host === 'borrowed_process';
}

export type Key = 'Up' | 'Down' | 'Enter' | 'Tab' | 'Escape';

export interface Command {
  program: string;
  args: string[];
}

export interface AttachCommand extends Command {
  /** The host's own client, where the other is Caco's viewer. */
  raw?: Command;
}

/** Finds a pane again, also after the daemon has restarted. It is stored as JSON. */
export interface PaneHandle {
  host: HostName;
  server: string;
  session: string;
  pane: string;
}

export interface PaneRequest {
  /** The same for every run of an agent. A pane left by another run is replaced. */
  session: string;
  run: string;
  argv: readonly string[];
  /** The run's own folder, for a host that keeps files. */
  folder?: string;
  columns: number;
  rows: number;
}

export interface PaneStatus {
  handle: PaneHandle;
  /** When it last printed, in whole seconds since 1970. */
  outputAt: number;
  rows: number;
  /** Some terminal shows it, and so decides its size. */
  isShown: boolean;
}

export type Survey =
  /** The panes that exist, by run. If the server is known to be new, `launched` has every run that it has ever had. */
  | {kind: 'known'; panes: Map<string, PaneStatus>; launched?: ReadonlySet<string> | undefined}
  /** Nothing listens. Panes may still live, behind a socket that was removed. */
  | {kind: 'no_server'}
  | {kind: 'unknown'; cause: string};

/** The handles that the store has for a host, by run. Only a host that needs them asks. */
export type KnownPanes = () => [run: string, PaneHandle][];

/** Where typed text would land. */
export interface InputPoint {
  /** The terminal gathers whole lines for the program, and drops the end of a very long one. */
  isLineMode: boolean;
  /** The text of the cursor's row, up to the cursor. */
  beforeCursor: string;
}

export interface TerminalHost {
  /** Launching the same run twice returns the first pane. A pane closes when its process ends. */
  launch(request: PaneRequest): Promise<PaneHandle>;
  /** Never starts a server. */
  survey(known?: KnownPanes): Promise<Survey>;
  /** The pane's text: its screen, after so many lines of history. */
  capture(handle: PaneHandle, options: {history: number; color?: boolean}): Promise<string>;
  title(handle: PaneHandle): Promise<string>;
  /** A host with no screen knows the program's state from its protocol, and answers its dialogs the same way. */
  read?(handle: PaneHandle): Promise<Reading>;
  answer?(handle: PaneHandle, dialog: Dialog, answer: Answer): Promise<Answered>;
  press(handle: PaneHandle, key: Key): Promise<void>;
  /** Leaves text with the host under a name. It outlasts the daemon, and so can tell whether a paste has happened. */
  stage(name: string, text: string): Promise<void>;
  isStaged(name: string): Promise<boolean>;
  /** On a host that cannot paste and forget in one step: a paste was begun, and nobody knows whether it happened. */
  isInDoubt?(name: string): boolean;
  /** Pastes staged text and forgets it, in one step. It is bracketed only if the program has asked for that too. */
  paste(handle: PaneHandle, name: string, options: {bracketed: boolean}): Promise<void>;
  unstage(name: string): Promise<void>;
  inputPoint(handle: PaneHandle): Promise<InputPoint>;
  /** The size holds until a terminal shows the pane. */
  resize(handle: PaneHandle, size: {columns: number; rows: number}): Promise<void>;
  close(handle: PaneHandle): Promise<void>;
  /** The command with which a terminal shows the pane. */
  attachCommand(handle: PaneHandle): AttachCommand;
  /** Ends the server and every pane, if the server is Caco's alone. */
  shutDown(): Promise<void>;
}

export class HostError extends Error {
  override readonly name = 'HostError';
  readonly guidance: string | undefined;

  constructor(message: string, {guidance, ...options}: ErrorOptions & {guidance?: string} = {}) {
    super(message, options);
    this.guidance = guidance;
  }
}

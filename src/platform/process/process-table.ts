export interface ProcessEntry {
  pid: number;
  parent: number;
  /** Of its program. */
  name: string;
  /** The pid of its session's leader, where the system tells it. */
  session: number | undefined;
  /** With the pid, this names one process for ever: pids are used again. */
  startedAt: string;
  frozen: boolean;
}

/** What every process of a run inherits from its wrapper, however far it detaches. */
export interface RunMark {
  /** A `NAME=value` in the environment. */
  variable: string;
  /** A file that is open as `MARK_DESCRIPTOR`, which outlasts a cleared environment. */
  file?: string;
}

export const MARK_DESCRIPTOR = 9;

export type ProcessState = 'alive' | 'stopped' | 'zombie';

export interface ProcessTable {
  /** Those that have gone are left out. */
  states(pids: readonly number[]): Promise<Map<number, ProcessState>>;
  /** The `startedAt` of a process that lives. */
  startOf(pid: number): Promise<string | undefined>;
  /** Every living process, and which of them carry the mark. Zombies are left out. */
  read(mark: RunMark): Promise<(ProcessEntry & {marked: boolean})[]>;
}

export function stateOfLetter(letter: string): ProcessState {
  if (/^[ZX]/.test(letter)) return 'zombie';
  return /^T/i.test(letter) ? 'stopped' : 'alive';
}

export interface ProcessEntry {
  pid: number;
  parent: number;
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
  file: string;
}

export const MARK_DESCRIPTOR = 9;

export interface ProcessTable {
  /** Every living process, and which of them carry the mark. Zombies are left out. */
  read(mark: RunMark): Promise<(ProcessEntry & {marked: boolean})[]>;
}

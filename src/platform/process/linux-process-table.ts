import {readdirSync, readFileSync, readlinkSync} from 'node:fs';
import {MARK_DESCRIPTOR, stateOfLetter, type ProcessEntry, type ProcessTable, type RunMark} from './process-table.ts';

export const linuxProcessTable: ProcessTable = {
  states(pids) {
    const found = pids.flatMap((pid) => {
      const [, letter] = statFields(pid) ?? [];
      return letter ? [[pid, stateOfLetter(letter)] as const] : [];
    });
    return Promise.resolve(new Map(found));
  },

  startOf: (pid) => Promise.resolve(readEntry(pid)?.startedAt),

  read(mark) {
    const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
    const entries = pids.flatMap((pid) => readEntry(Number(pid)) ?? []);
    return Promise.resolve(entries.map((entry) => ({...entry, marked: carries(entry.pid, mark)})));
  },
};

function statFields(pid: number): string[] | undefined {
  const stat = ifReadable(() => readFileSync(`/proc/${pid}/stat`, 'latin1'));
  // The name, in brackets, may itself hold spaces and brackets.
  const [, name, rest] = /\((.*)\) (.*)/s.exec(stat ?? '') ?? [];
  return rest === undefined ? undefined : [name ?? '', ...rest.split(' ')];
}

function readEntry(pid: number): ProcessEntry | undefined {
  const [name, ...fields] = statFields(pid) ?? [];
  if (name === undefined || fields[0] === 'Z' || fields[0] === 'X') return undefined;

  const [state, parent, , session] = fields;
  const frozen = state === 'T' || state === 't';
  return {pid, name, parent: Number(parent), session: Number(session), startedAt: fields[19] ?? '', frozen};
}

function carries(pid: number, {variable, file}: RunMark): boolean {
  if (ifReadable(() => readFileSync(`/proc/${pid}/environ`))?.includes(`${variable}\0`)) return true;
  return file !== undefined && ifReadable(() => readlinkSync(`/proc/${pid}/fd/${MARK_DESCRIPTOR}`)) === file;
}

/** A process may end at any moment, or belong to another user. */
function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ESRCH', 'EACCES', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

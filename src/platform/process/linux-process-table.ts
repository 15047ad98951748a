import {lstatSync, readdirSync, readFileSync, readlinkSync} from 'node:fs';
import {setImmediate as nextTurn} from 'node:timers/promises';
import {MARK_DESCRIPTOR, stateOfLetter, type ProcessEntry, type ProcessTable} from './process-table.ts';

/** A process, with all by which it may carry a mark. */
type Found = ProcessEntry & {environment: Buffer | undefined; openFile: string | undefined};

let nextScan: Promise<Found[]> | undefined;

export const linuxProcessTable: ProcessTable = {
  states(pids) {
    const found = pids.flatMap((pid) => {
      const [, letter] = statFields(pid) ?? [];
      return letter ? [[pid, stateOfLetter(letter)] as const] : [];
    });
    return Promise.resolve(new Map(found));
  },

  startOf: (pid) => Promise.resolve(readEntry(pid)?.startedAt),

  /** Those who ask at once share one scan, which begins after the last has asked. */
  async read({variable, file}) {
    const found = await (nextScan ??= nextTurn().then(scan));
    const entry = Buffer.from(`${variable}\0`);
    return found.map(({environment, openFile, ...process}) => ({
      ...process,
      marked: Boolean(environment?.includes(entry)) || (file !== undefined && openFile === file),
    }));
  },
};

function scan(): Found[] {
  nextScan = undefined;
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  return pids.flatMap((name) => readEntry(Number(name)) ?? []).map(withMarks);
}

function withMarks(entry: ProcessEntry): Found {
  const link = `/proc/${entry.pid}/fd/${MARK_DESCRIPTOR}`;
  const environment = ifReadable(() => readFileSync(`/proc/${entry.pid}/environ`));
  // Most have no such descriptor, and an exception for each would cost more than all the reading.
  const isOpen = ifReadable(() => lstatSync(link, {throwIfNoEntry: false}));
  return {...entry, environment, openFile: isOpen && ifReadable(() => readlinkSync(link))};
}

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

/** A process may end at any moment, or belong to another user. */
function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ESRCH', 'EACCES', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

import {lstatSync, readdirSync, readFileSync, readlinkSync} from 'node:fs';
import {setImmediate as nextTurn, setTimeout as delay} from 'node:timers/promises';
import {MARK_DESCRIPTOR, stateOfLetter, type ProcessEntry, type ProcessTable} from './process-table.ts';

/** A process, with all by which it may carry a mark. */
interface Found {
  entry: ProcessEntry & {marked: boolean};
  environment: string | undefined;
  openFile: string | undefined;
}

/** After a scan that took this long, the next waits as long again, so that more callers share it. */
const SLOW_SCAN_MS = 50;

let nextScan: Promise<Found[]> | undefined;
let restUntil = 0;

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
    const restMs = restUntil - performance.now();
    const found = await (nextScan ??= (restMs > 0 ? delay(restMs) : nextTurn()).then(scan));
    const assignment = `${variable}\0`;
    return found.map(({entry, environment, openFile}) => {
      const marked = Boolean(environment?.includes(assignment)) || (file !== undefined && openFile === file);
      return marked ? {...entry, marked} : entry;
    });
  },
};

function scan(): Found[] {
  nextScan = undefined;
  const start = performance.now();
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  const found = pids.flatMap((name) => readEntry(Number(name)) ?? []).map(withMarks);
  const tookMs = performance.now() - start;
  if (tookMs > SLOW_SCAN_MS) restUntil = performance.now() + tookMs;
  return found;
}

function withMarks(entry: ProcessEntry): Found {
  const link = `/proc/${entry.pid}/fd/${MARK_DESCRIPTOR}`;
  const environment = ifReadable(() => readFileSync(`/proc/${entry.pid}/environ`, 'utf8'));
  // Most have no such descriptor, and an exception for each would cost more than all the reading.
  const isOpen = ifReadable(() => lstatSync(link, {throwIfNoEntry: false}));
  return {entry: {...entry, marked: false}, environment, openFile: isOpen && ifReadable(() => readlinkSync(link))};
}

function statFields(pid: number): string[] | undefined {
  const stat = ifReadable(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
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

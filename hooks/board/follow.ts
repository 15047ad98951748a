import {setTimeout as delay} from 'node:timers/promises';
import {filterStore} from '../stores/filter.ts';
import {fleetStore} from '../stores/fleet.ts';
import {inBackground} from '../stores/notice.ts';
import {uiStore} from '../stores/ui.ts';
import {boardStore} from './store.ts';

/** A board that never stops changing is read no more often than this. */
const PAUSE_MS = 100;

/** Something that the view shows, and reads from the daemon. */
export interface Reading {
  /** It is read again when this changes, and not at all while this is undefined. */
  subject: () => readonly unknown[] | undefined;
  read: () => Promise<void>;
}

const lastRead = new Map<Reading, string | undefined>();
let isReading = false;

/** Keeps the board's store current while the view is open, with one request at a time. */
export function followBoard(signal: AbortSignal): void {
  const isWanted = () =>
    !signal.aborted && uiStore.getState().view === 'board' && fleetStore.getState().awaySince === undefined;
  const refresh = () => {
    if (!isWanted()) return lastRead.clear();
    if (isReading) return;
    isReading = true;
    inBackground(catchUp(isWanted));
  };
  for (const store of [uiStore, fleetStore, filterStore, boardStore]) store.subscribe(refresh);
}

async function catchUp(isWanted: () => boolean): Promise<void> {
  try {
    const {readings} = await import('./readings.ts');
    const subjectOf = (reading: Reading) => JSON.stringify(reading.subject()) as string | undefined;
    const isDue = (reading: Reading) => isWanted() && subjectOf(reading) !== lastRead.get(reading);
    while (readings.some(isDue)) {
      const {board: summary} = fleetStore.getState();
      for (const reading of readings) {
        if (!isDue(reading)) continue;
        lastRead.set(reading, subjectOf(reading));
        if (reading.subject()) await reading.read();
      }
      if (summary !== fleetStore.getState().board) await delay(PAUSE_MS, undefined, {ref: false});
    }
  } finally {
    isReading = false;
  }
}

import {performance} from 'node:perf_hooks';
import {setTimeout} from 'node:timers/promises';
import type {Keyboard, Reading} from './reading.ts';

export interface Pace {
  /** How long a key may take to show its effect. */
  patienceMs: number;
  /** How long a state must last to be believed. A new dialog ignores keys, or takes one and then undoes it. */
  settleMs: number;
  intervalMs: number;
}

export const USUAL_PACE: Pace = {patienceMs: 4000, settleMs: 600, intervalMs: 40};

type Check = (reading: Reading) => boolean;

/** Looks at a terminal over time. */
export interface Watch {
  /** The first reading that passes, or none if patience runs out. */
  until: (check: Check, patienceMs?: number) => Promise<Reading | undefined>;
  /** Whether every reading passes until the state has settled. The last of them is fresh. */
  holds: (check: Check) => Promise<boolean>;
}

export function watch(keyboard: Pick<Keyboard, 'read'>, pace: Pace): Watch {
  async function until(check: Check, patienceMs = pace.patienceMs): Promise<Reading | undefined> {
    const deadline = performance.now() + patienceMs;
    for (;;) {
      const isLast = performance.now() >= deadline;
      const reading = await keyboard.read();
      if (check(reading)) return reading;
      if (isLast) return undefined;
      await setTimeout(pace.intervalMs);
    }
  }
  return {until, holds: async (check) => !(await until((reading) => !check(reading), pace.settleMs))};
}

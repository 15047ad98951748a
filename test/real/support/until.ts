import {setTimeout} from 'node:timers/promises';

const PATIENCE_MS = 20_000;
const INTERVAL_MS = 50;

/** Waits for `find` to give something. If it never does, the error shows what `evidence` gives. */
export async function until<T>(what: string, find: () => T | false | undefined, evidence = () => ''): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline) {
    const found = find();
    if (found) return found;
    await setTimeout(INTERVAL_MS);
  }
  throw new Error(`Gave up waiting for ${what}.\n${evidence()}`);
}

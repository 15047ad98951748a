import {setTimeout} from 'node:timers/promises';

const PATIENCE_MS = 30_000;
const INTERVAL_MS = 20;

type Found<T> = T | false | null | undefined;

/** Waits for `find` to give something. If it never does, the error shows what `evidence` gives. */
export async function until<T>(
  what: string,
  find: () => Found<T> | Promise<Found<T>>,
  evidence: () => string | Promise<string> = () => '',
): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline) {
    const found = await find();
    if (found) return found;
    await setTimeout(INTERVAL_MS);
  }
  throw new Error(`Gave up waiting for ${what}.\n${await evidence()}`);
}

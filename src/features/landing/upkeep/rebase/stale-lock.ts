import {lstatSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as delay} from 'node:timers/promises';
import {messageOf, Refusal} from '../../../../../daemon-client/errors.ts';
import {age} from '../../../../../daemon-client/text.ts';
import {lockHolder} from '../../../../platform/process/lock-holder.ts';

const STALE_MS = 5 * 60_000;
/** The agent's own `git status` holds the lock for a moment, and a checkpoint's git looks like a holder for one. */
const PATIENCE_MS = 1000;
const PAUSE_MS = 200;

/** Removes an index lock that is old and that nobody holds, and refuses any other. Resolves to what it did. */
export async function clearStaleLock(folder: string, gitFolder: string): Promise<string[]> {
  const deadline = performance.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await clearNow(folder, gitFolder);
    } catch (error) {
      if (performance.now() > deadline) throw error;
      await delay(PAUSE_MS);
    }
  }
}

async function clearNow(folder: string, gitFolder: string): Promise<string[]> {
  const lock = join(gitFolder, 'index.lock');
  const look = () => lstatSync(lock, {throwIfNoEntry: false});
  const found = look();
  if (!found) return [];
  if (!found.isFile()) throw busy('is not a regular file', 'Remove it yourself.');

  const howOld = `${age(found.mtimeMs, Date.now())} old`;
  const holder = await lockHolder(lock, folder).catch((error: unknown) => {
    throw busy(`may be held: ${messageOf(error)}`, 'Try again, or remove it yourself if no git runs there.');
  });
  if (holder) throw busy(`is ${howOld}, and process ${holder} may hold it`, 'Let that process finish, or end it.');
  if (Date.now() - found.mtimeMs < STALE_MS || look()?.mtimeMs !== found.mtimeMs) {
    throw busy(`is only ${howOld}`, 'Try again. A lock that nobody holds is removed once it is 5 minutes old.');
  }
  rmSync(lock, {force: true});
  return [`removed .git/index.lock, which was ${howOld} and held by nobody`];
}

function busy(diagnosis: string, guidance: string): Refusal {
  return new Refusal('checkout_busy', `The checkout's .git/index.lock ${diagnosis}`, {guidance});
}

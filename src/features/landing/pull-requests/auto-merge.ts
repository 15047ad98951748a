import {setTimeout} from 'node:timers/promises';
import {GhError} from '../../../platform/github/gh.ts';
import type {Description, Pulls} from '../../../platform/github/pulls.ts';

/** GitHub takes a moment after a push to see the commit, and to work out whether it can be merged. */
const SETTLING_WAITS_MS = [250, 500, 1000, 2000, 4000, 8000];

/** Asks GitHub to merge exactly this commit as soon as it allows that. Resolves to its reason if it will not. */
export async function askToMerge(
  pulls: Pulls,
  number: number,
  commit: string,
  message: Description,
): Promise<string | undefined> {
  const ask = async () => {
    try {
      await untilSettled(pulls, number, commit);
      await pulls.mergeWhenAllowed(number, commit, message);
      return undefined;
    } catch (error) {
      if (error instanceof GhError) return error.message;
      throw error;
    }
  };
  // GitHub refuses to wait for one that became mergeable just after gh looked. At the second try gh merges it.
  return (await ask()) && ask();
}

async function untilSettled(pulls: Pulls, number: number, commit: string): Promise<void> {
  for (const wait of SETTLING_WAITS_MS) {
    const {state, headRefOid, mergeStateStatus} = await pulls.view(number);
    if (state !== 'OPEN' || (headRefOid === commit && mergeStateStatus !== 'UNKNOWN')) return;
    await setTimeout(wait);
  }
}

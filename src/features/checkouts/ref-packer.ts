import {readdir} from 'node:fs/promises';
import {join} from 'node:path';
import type {Logger} from 'pino';
import {git} from '../../platform/git/git.ts';

/** Refs are packed each time that so many more checkouts have loose ones. */
export const CHECKOUTS_A_PACKING = 32;
/** Packing holds locks for a moment, and on a busy machine git would give up on them too soon. */
const LOCK_TIMEOUTS = ['core.filesRefLockTimeout', 'core.packedRefsTimeout'];
const LOCK_TIMEOUT_MS = 10_000;

/**
 * Packs the refs of canonical repositories, in the background. Each fetch and clone opens every loose ref, so
 * without this each spawn and stop would take longer with every agent that the project has had.
 */
export class RefPacker {
  readonly #log: Logger;
  readonly #busy = new Set<string>();
  /** What the last packing could not take is no reason for another. */
  readonly #leftLoose = new Map<string, number>();

  constructor(log: Logger) {
    this.#log = log;
  }

  noteWrite(canonical: string): void {
    if (this.#busy.has(canonical)) return;
    this.#busy.add(canonical);
    void this.#packIfDue(canonical).finally(() => this.#busy.delete(canonical));
  }

  async #packIfDue(canonical: string): Promise<void> {
    const gathered = (await checkoutsWithLooseRefs(canonical)) - (this.#leftLoose.get(canonical) ?? 0);
    if (gathered < CHECKOUTS_A_PACKING) return;
    await pack(canonical).catch((err: unknown) => this.#log.warn({err, canonical}, 'refs could not be packed'));
    this.#leftLoose.set(canonical, await checkoutsWithLooseRefs(canonical));
  }
}

async function pack(canonical: string): Promise<void> {
  for (const key of LOCK_TIMEOUTS) await git(['--git-dir', canonical, 'config', key, String(LOCK_TIMEOUT_MS)]);
  // The loose refs are deleted next, so the packed ones must be on the disk first.
  await git(['--git-dir', canonical, 'pack-refs', '--all'], {config: ['core.fsync=reference']});
}

/** git removes the folder with its last ref. */
async function checkoutsWithLooseRefs(canonical: string): Promise<number> {
  return (await readdir(join(canonical, 'refs/caco/checkouts')).catch(() => [])).length;
}

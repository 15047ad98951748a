import {randomBytes} from 'node:crypto';
import {existsSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import type {OperationName} from '../../daemon-client/catalog/index.ts';
import {freeBytes} from '../platform/files/free-space.ts';
import {writeFile} from '../platform/files/write-file.ts';

const RESERVE_BYTES = 4 * 1024 * 1024;
const MAKING_ROOM: OperationName[] = ['agent.pause', 'agent.stop', 'agent.discard', 'prune.run', 'fleet.stop'];

/**
 * Every order is stored before it is carried out, so on a full disk not even the agent that is filling it could be
 * stopped. This file holds some room back for that.
 */
export class DiskReserve {
  readonly #folder: string;
  readonly #file: string;

  constructor(stateFolder: string) {
    this.#folder = stateFolder;
    this.#file = join(stateFolder, 'reserve');
  }

  /** The bytes are random, since a file system may store zeros in no room at all. */
  refill(): void {
    if (existsSync(this.#file) || freeBytes(this.#folder) < 4 * RESERVE_BYTES) return;
    writeFile(this.#file, randomBytes(RESERVE_BYTES));
  }

  spendIfFull(): void {
    if (freeBytes(this.#folder) < RESERVE_BYTES) rmSync(this.#file, {force: true});
  }

  makeRoomFor(operation: OperationName): void {
    if (MAKING_ROOM.includes(operation)) this.spendIfFull();
  }
}

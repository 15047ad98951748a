import {once} from 'node:events';
import {chmodSync, existsSync, rmSync} from 'node:fs';
import {createServer, type RequestListener, type Server} from 'node:http';
import {socketPath} from '../../daemon-client/locations.ts';
import {shareAgain} from '../platform/sandbox/shared-files.ts';
import type {UpgradeListener} from './tunnels.ts';

/** The daemon's socket. Only the holder of the lock may open it, so whatever is in its place is stale. */
export class DaemonSocket {
  readonly #stateFolder: string;
  readonly #api: RequestListener;
  readonly #upgrade: UpgradeListener;
  #server: Server | undefined;

  constructor(stateFolder: string, api: RequestListener, upgrade: UpgradeListener) {
    this.#stateFolder = stateFolder;
    this.#api = api;
    this.#upgrade = upgrade;
  }

  async open(): Promise<void> {
    const path = socketPath(this.#stateFolder);
    this.#server?.close();
    rmSync(path, {force: true});
    this.#server = createServer(this.#api).on('upgrade', this.#upgrade).listen(path);
    await once(this.#server, 'listening');
    chmodSync(path, 0o600);
    shareAgain(this.#stateFolder, 'daemon.sock');
  }

  async reopenIfDeleted(): Promise<void> {
    if (!existsSync(socketPath(this.#stateFolder))) await this.open();
  }

  /** Takes no more connections, and removes the socket. */
  close(): void {
    this.#server?.close();
  }
}

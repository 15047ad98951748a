import {GuestHost} from './guest-host.ts';
import {BorrowedHerdr} from './herdr/borrowed-herdr.ts';
import {HerdrHost} from './herdr/herdr-host.ts';
import type {HostSettings} from './host-settings.ts';
import type {HostName, TerminalHost} from './terminal-host.ts';
import {BorrowedTmux} from './tmux/borrowed-tmux.ts';
import type {TmuxServers} from './tmux/tmux-servers.ts';

const SHARED = {
  herdr: HerdrHost,
  borrowed_herdr: BorrowedHerdr,
  borrowed_tmux: BorrowedTmux,
  borrowed_process: GuestHost,
};

interface OwnHosts {
  tmux: TmuxServers;
  none: TerminalHost;
}

/** An agent, or a pane. */
export type Place = {host: HostName} & ({host_server: string | null} | {server: string});

/** Every host. An agent keeps the one that it was made with, and its server too. */
export class Hosts {
  readonly #own: OwnHosts;
  readonly #settings: HostSettings;
  /** One for each server that is not Caco's alone. */
  readonly #shared = new Map<string, TerminalHost>();

  constructor(own: OwnHosts, settings: HostSettings) {
    this.#own = own;
    this.#settings = settings;
  }

  of(place: Place): TerminalHost {
    const {host} = place;
    const server = 'server' in place ? place.server : place.host_server;
    if (host === 'none') return this.#own.none;
    if (host === 'tmux') return this.#own.tmux.named(server);

    const socket = server ?? '';
    const key = `${host} ${socket}`;
    const found = this.#shared.get(key) ?? new SHARED[host](socket, this.#settings);
    this.#shared.set(key, found);
    return found;
  }

  async shutDown(): Promise<void> {
    await Promise.all([this.#own.tmux, this.#own.none, ...this.#shared.values()].map((host) => host.shutDown()));
  }
}

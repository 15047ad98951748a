import {EventEmitter} from 'node:events';
import {readdirSync} from 'node:fs';
import {TmuxHost} from './tmux-host.ts';

/** tmux looks over all its panes for each key, so among a thousand an echo would take several times as long. */
const PANES_A_SERVER = 100;

const serverName = (number: number) => `tmux-${number}`;

/** The first server with room, given the server of each agent that needs one. No name stands for the first. */
export function serverWithRoom(inUse: readonly (string | null)[]): string | null {
  for (let number = 1; ; number += 1) {
    const name = number === 1 ? null : serverName(number);
    if (inUse.filter((server) => server === name).length < PANES_A_SERVER) return name;
  }
}

/** Caco's private tmux servers. Each starts with its first pane. */
export class TmuxServers extends EventEmitter<{connected: [server: string, pid: number]}> {
  readonly #socketFolder: () => string;
  readonly #hosts = new Map<string, TmuxHost>();

  constructor(socketFolder: () => string) {
    super();
    this.#socketFolder = socketFolder;
  }

  named(name: string | null): TmuxHost {
    const server = name ?? serverName(1);
    const known = this.#hosts.get(server);
    if (known) return known;
    const host = new TmuxHost(this.#socketFolder, server).on('connected', (pid) => this.emit('connected', server, pid));
    this.#hosts.set(server, host);
    return host;
  }

  /** An earlier daemon may have started a server that this one has had no need of. */
  async shutDown(): Promise<void> {
    const found = readdirSync(this.#socketFolder()).flatMap((file) => /^tmux-\d+(?=\.sock$)/.exec(file)?.[0] ?? []);
    const servers = new Set([...found, ...this.#hosts.keys()]);
    await Promise.all([...servers].map((server) => this.named(server).shutDown()));
  }
}

import type {HostName, TerminalHost} from './terminal-host.ts';

/** Every host. An agent keeps the one that it was made with. */
export class Hosts {
  readonly #hosts: Record<HostName, TerminalHost>;

  constructor(hosts: Record<HostName, TerminalHost>) {
    this.#hosts = hosts;
  }

  /** The host of an agent, or of a pane. */
  of({host}: {host: HostName}): TerminalHost {
    return this.#hosts[host];
  }

  async shutDown(): Promise<void> {
    await Promise.all(Object.values(this.#hosts).map((host) => host.shutDown()));
  }
}

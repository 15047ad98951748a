import type {PaneStatus, TerminalHost} from '../../platform/hosts/terminal-host.ts';

/** How long a round waits for a host, before it goes on with what that host said last. */
const PATIENCE_MS = 200;

type Panes = [run: string, PaneStatus][];

/** Keeps one question at a time with each host, so that one which hangs holds up no other's agents. */
export class Surveys {
  readonly #underWay = new Set<TerminalHost>();
  readonly #latest = new Map<TerminalHost, Panes>();
  readonly #onError: (error: unknown) => void;

  constructor(onError: (error: unknown) => void) {
    this.#onError = onError;
  }

  /** Resolves to the panes of all these hosts, by run. */
  async round(hosts: readonly TerminalHost[], ask: (host: TerminalHost) => Promise<Panes>) {
    for (const host of this.#latest.keys()) if (!hosts.includes(host)) this.#latest.delete(host);
    const answers = hosts.filter((host) => !this.#underWay.has(host)).map((host) => this.#ask(host, ask));

    let timer: NodeJS.Timeout | undefined;
    await Promise.race([Promise.all(answers), new Promise((resolve) => (timer = setTimeout(resolve, PATIENCE_MS)))]);
    clearTimeout(timer);
    return new Map(hosts.flatMap((host) => this.#latest.get(host) ?? []));
  }

  async #ask(host: TerminalHost, ask: (host: TerminalHost) => Promise<Panes>): Promise<void> {
    this.#underWay.add(host);
    try {
      this.#latest.set(host, await ask(host));
    } catch (error) {
      this.#onError(error);
    } finally {
      this.#underWay.delete(host);
    }
  }
}

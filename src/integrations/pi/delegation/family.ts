import {EventEmitter} from 'node:events';
import type {DaemonOperationName, Input, Output} from '../../../../daemon-client/catalog/index.ts';
import {DaemonClient} from '../../../../daemon-client/client.ts';
import {awaitRestart} from '../../../../daemon-client/daemon-process.ts';
import {isRefusal, Refusal} from '../../../../daemon-client/errors.ts';
import {stateFolder} from '../../../../daemon-client/locations.ts';
import {nodeTransport} from '../../../../daemon-client/node-transport.ts';
import type {Agent} from '../../../../daemon-client/records/agent.ts';
import type {Mission} from '../../../../daemon-client/records/mission.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import type {Context} from '../api.ts';

const POLL_MS = {busy: 1000, calm: 5000};

/** What only a pi that Caco did not start has. */
export interface Guest {
  command: readonly [string, ...string[]];
  join(context: Context, orchestrate: boolean): Promise<void>;
  hasJoinedBefore(context: Context): boolean;
}

/** This agent and its children, as the daemon last described them. It asks again only while something is under way. */
export class Family extends EventEmitter<{seen: [context: Context, before: Mission | null]}> {
  self: Agent | undefined;
  children: Agent[] = [];
  /** The daemon did not answer the latest look. */
  isStale = false;
  version = '';
  readonly #identity: NodeJS.ProcessEnv;
  readonly #guest: Guest | undefined;
  #next: NodeJS.Timeout | undefined;
  #isClosed = false;
  #arrival: Promise<void> | undefined;

  constructor(identity: NodeJS.ProcessEnv, guest: Guest | undefined) {
    super();
    this.#identity = identity;
    this.#guest = guest;
  }

  get id(): string {
    return this.#identity.CACO_AGENT_ID ?? '';
  }

  get mission(): Mission | null {
    return this.self?.mission ?? null;
  }

  get isInMode(): boolean {
    return (this.mission?.status ?? 'off') !== 'off';
  }

  /** A patient one waits for a daemon that is restarting. */
  client({isPatient = true} = {}): DaemonClient {
    const token = this.#identity.CACO_TOKEN;
    // With no token, a client would be the operator's.
    if (!token)
      throw new Refusal('unauthorized', 'This pi is not an agent of Caco', {guidance: 'Start it with `caco`.'});
    const options = {stateFolder: stateFolder(this.#identity), transport: nodeTransport, token};
    const quiet = new DaemonClient(options);
    return isPatient ? new DaemonClient({...options, startDaemon: () => awaitRestart(quiet)}) : quiet;
  }

  call<Name extends DaemonOperationName>(name: Name, input: Omit<Input<Name>, 'agent'>): Promise<Output<Name>> {
    return this.client().call(name, {agent: this.id, ...input} as Input<Name>);
  }

  /** To be called before an order. A guest that the daemon does not know joins first. */
  arrive(context: Context, {orchestrate = false} = {}): Promise<void> {
    const arrive = async () => {
      if ((await this.look(context)) || !this.#guest) return;
      await this.#guest.join(context, orchestrate);
      await this.look(context);
    };
    // Tools that are called side by side would each join, and end each other's token.
    return (this.#arrival ??= arrive().finally(() => (this.#arrival = undefined)));
  }

  /** Resolves to whether the daemon knows this agent. It never rejects. */
  async look(context: Context): Promise<boolean> {
    if (!this.id) return false;
    const before = this.mission;
    try {
      const client = this.client({isPatient: false});
      ({agent: this.self, children: this.children} = await client.call('agent.family', {agent: this.id}));
      [this.version, this.isStale] = [client.daemonBuild?.version ?? '', false];
    } catch (error) {
      this.isStale = true;
      if (isRefusal(error, 'unauthorized')) [this.self, this.children] = [undefined, []];
    }
    if (this.#isClosed) return false;
    this.emit('seen', context, before);
    this.#lookAgain(context);
    return !this.isStale;
  }

  /** After this, pi's context must not be touched. */
  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#next);
  }

  #lookAgain(context: Context): void {
    clearTimeout(this.#next);
    const isBusy = this.children.some(({state}) => !hasEnded(state)) || (this.isInMode && !context.isIdle());
    if (!isBusy && !this.isInMode) return;
    this.#next = setTimeout(() => void this.look(context), isBusy ? POLL_MS.busy : POLL_MS.calm).unref();
  }
}

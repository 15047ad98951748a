import {catalog, type Output} from '../../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../../daemon-client/errors.ts';
import type {Caller} from '../../feature.ts';
import type {Shared} from '../below.ts';
import {peerClient} from '../mesh/peer-client.ts';
import {remoteTerminal} from '../sharing/pane-service.ts';
import type {Addressed, Request} from './request.ts';

/** Who calls, as the link tells the node that takes the call. */
export interface Visit {
  caller: Caller;
  hops: number;
}

type Needs = Pick<Shared, 'stateFolder' | 'directory' | 'peers'>;

/** Sends a call to one other node, with its caller's scope and its request ID. */
export class Forwarder {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async forward(node: string, {name, call, hops}: Request, input: object): Promise<unknown> {
    const {stateFolder, peers} = this.#needs;
    const visit: Visit = {caller: this.#abroad(call.caller, name), hops: hops + 1};
    const {presence} = peers.get(node);
    const client = peerClient(stateFolder, () => peers.open(presence.name, 'api', visit));
    // The caller's folder and environment mean nothing there, and its keys are not to leave this machine.
    const {cwd, here, environment, ...portable} = input as Addressed;
    const answer = await client.call(name, portable as never, call.requestId, call.hungUp);
    if (name !== 'agent.terminal') return answer;
    const pane = {agent: String(portable.agent), fork: portable.fork as number | undefined};
    return remoteTerminal(stateFolder, presence, pane, answer as Output<'agent.terminal'>);
  }

  #abroad(caller: Caller, operation: Request['name']): Caller {
    if (caller.kind === 'operator' || caller.visitor) return caller;
    const {name, full_id: fullId, sandboxed} = this.#needs.directory.describe(caller.id);
    const refusal = (message: string) => new Refusal('forbidden', message, {guidance: 'Ask the operator.'});
    if (catalog[operation].callers !== 'anyone') throw refusal('An agent may not do this on another node');
    if (sandboxed && !operation.startsWith('bd.')) throw refusal('A sandboxed agent may not do this on another node');
    return {...caller, visitor: {name, fullId}};
  }
}

import {isRefusal} from '../../../../daemon-client/errors.ts';
import {matchAgents, onlyMatch} from '../../agents/matching.ts';
import type {Caller} from '../../feature.ts';
import type {Shared} from '../below.ts';
import type {Peer} from '../mesh/peers.ts';
import type {Homes} from '../projects/homes.ts';
import type {Addressed} from './request.ts';

/** Another node, and the input as it is to be sent there. */
export interface Destination {
  node: string;
  input: Addressed;
}

type Needs = Pick<Shared, 'agents' | 'landings' | 'peers'> & {homes: Homes};

/** Finds the node that has what a call names, from what this one already knows. Nothing, if that is this node. */
export class Owners {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async of(input: Addressed, caller: Caller): Promise<Destination | undefined> {
    const {agent, choice, landing, rule} = input;
    if (typeof choice === 'string') return this.#holderOf('choices', choice, input);
    if (typeof rule === 'string') return this.#holderOf('allow_rules', rule, input);
    if (typeof landing === 'string') return this.#ofLanding(landing, input, caller);
    const found = agent === undefined ? undefined : await this.#ofAgent(agent, input, caller);
    return found && {node: found.node, input: {...input, agent: found.id}};
  }

  async #ofAgent(text: string, input: Addressed, caller: Caller): Promise<{node: string; id: string} | undefined> {
    const {agents, peers, homes} = this.#needs;
    const inScope = ({project}: {project: string}) => (input.project ?? project) === project;
    const remote = new Map(peers.all().flatMap((peer) => peers.agentsOf(peer).map((agent) => [agent, peer] as const)));
    const matches = matchAgents([...agents.all(), ...remote.keys()].filter(inScope), text);
    const peerOf = (agent: object) => (remote as Map<object, Peer>).get(agent);
    if (!matches.some(peerOf)) {
      // A full ID names its node, even if no word of the agent has come yet.
      const [node = '', , id] = text.split(':');
      return matches.length === 0 && id && peers.find(node) ? {node, id: text} : undefined;
    }

    const areNamesakes = matches.length > 1 && new Set(matches.map(({name}) => name)).size === 1;
    const own = areNamesakes ? await homes.projectOf(input, caller) : undefined;
    const near = matches.filter(({project}) => project === own);
    const agent = onlyMatch(near.length > 0 ? near : matches, text);
    const peer = peerOf(agent);
    return peer && {node: peer.presence.name, id: agent.id};
  }

  async #ofLanding(text: string, input: Addressed, caller: Caller): Promise<Destination | undefined> {
    const {agents, landings, peers} = this.#needs;
    if (landings.where('id = ?', text).length > 0) return undefined;
    const latest = (peer: Peer) => [...peer.mirror.agents.values()].some(({landing}) => landing?.id === text);
    const peer = peers.all().find(latest);
    if (peer) return {node: peer.presence.name, input};
    const agent = await this.#ofAgent(text, input, caller).catch((error: unknown) => {
      if (!isRefusal(error, 'agent_not_found')) throw error;
    });
    if (agent) return {node: agent.node, input: {...input, landing: agent.id}};
    return matchAgents(agents.all(), text).length > 0 ? undefined : this.#holderOf('landings', text, input);
  }

  /** A start of an ID that is too short to be sure of is left to this node. */
  #holderOf(list: 'choices' | 'allow_rules' | 'landings', start: string, input: Addressed): Destination | undefined {
    const has = ({mirror}: Peer) => mirror.parts[list].some(({id}) => id.startsWith(start));
    const [peer, other] = start.length < 4 ? [] : this.#needs.peers.all().filter(has);
    return peer && !other ? {node: peer.presence.name, input} : undefined;
  }
}

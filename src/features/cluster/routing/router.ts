import {catalog} from '../../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {nameForRemote} from '../../checkouts/remotes.ts';
import type {Shared} from '../below.ts';
import type {Admitter} from '../compute/admitter.ts';
import type {Enrolment} from '../mesh/enrolment.ts';
import {unreachable} from '../mesh/peers.ts';
import type {Placer} from '../placement/placer.ts';
import {isAdopted, type Homes} from '../projects/homes.ts';
import type {Forwarder} from './forwarder.ts';
import {coversEveryNode, gather} from './lists.ts';
import type {Owners} from './owners.ts';
import type {Addressed, Request} from './request.ts';

const AT_HOME = /^(bd|role|stand)\.|^project\.poll$/;
const SPAWNS = ['agent.new', 'agent.run'];
const ABOUT_A_NODE = ['node.drain', 'node.resume'];
/** A call may go to the node that was named, and from there to a home. Any further, and two nodes disagree. */
const MOST_HOPS = 2;

type Needs = Pick<Shared, 'config' | 'projects' | 'agents' | 'mesh' | 'peers'> & {
  enrolment: Enrolment;
  homes: Homes;
  owners: Owners;
  placer: Placer;
  admitter: Admitter;
  forwarder: Forwarder;
  handOff: (node: string, request: Request) => Promise<unknown>;
};

/** Decides which node carries out a call. Only a list ever goes to more than one. */
export class Router {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async route(request: Request): Promise<unknown> {
    const {agents, mesh, enrolment} = this.#needs;
    const {name, input, call, target, hops} = request;
    const isRefused = call.caller.kind === 'agent' && catalog[name].callers === 'operator';
    if (isRefused) return request.here();
    if (!mesh.url) return this.#alone(request);
    // An agent's hooks come this way, and must not wait.
    const isOwnAgent = () => input.agent !== undefined && agents.where('id = ?', input.agent).length > 0;
    if (target === undefined && input.node === undefined && !AT_HOME.test(name) && isOwnAgent()) return request.here();

    if (hops === 0) await enrolment.settled;
    return hops > 0 ? this.#arrived(request) : this.#fromClient(request);
  }

  #alone(request: Request): Promise<unknown> {
    const {name, input, target} = request;
    const namesANode = ABOUT_A_NODE.includes(name) || name === 'agent.wip-handoff';
    for (const node of [target, namesANode ? input.node : undefined]) this.#resolve(node);
    const isPlaced = SPAWNS.includes(name) && input.label !== undefined;
    return isPlaced ? this.#needs.placer.place(request, this.#resolve(target ?? input.node)) : request.here();
  }

  async #fromClient(request: Request): Promise<unknown> {
    const {config, owners, placer, admitter, forwarder} = this.#needs;
    const {name, input, call} = request;
    const target = this.#resolve(request.target);
    if (SPAWNS.includes(name)) {
      const named = this.#resolve(input.node) ?? target;
      // A provider is this node's, unless another was named.
      const isMaker = named === undefined && admitter.resolve(input.compute as string | undefined) !== undefined;
      return placer.place(request, isMaker ? config.current.node : named);
    }
    const named = (ABOUT_A_NODE.includes(name) ? this.#resolve(input.node) : undefined) ?? target;
    if (named !== undefined) {
      return this.#isSelf(named)
        ? this.#stay(request)
        : forwarder.forward(named, request, await this.#portable(request));
    }
    if (coversEveryNode(request)) return gather(request, this.#needs);
    const owner = AT_HOME.test(name) ? undefined : await owners.of(input, call.caller);
    return owner ? forwarder.forward(owner.node, request, owner.input) : this.#stay(request);
  }

  /** A successor has the environment of its predecessor, and any other new process that of this daemon. */
  #arrived(request: Request): Promise<unknown> {
    const {input} = request;
    const needsOne =
      'environment' in input &&
      !(request.name.startsWith('agent.') && 'agent' in input) &&
      !('decision_point_id' in input);
    return this.#stay({...request, input: needsOne ? {...input, environment: {...process.env}} : input});
  }

  /** It has reached its node, unless it is for a project's home. */
  async #stay(request: Request): Promise<unknown> {
    const {projects, homes, handOff} = this.#needs;
    const {name, input, call} = request;
    const successorsNode = name === 'agent.wip-handoff' ? this.#resolve(input.node) : undefined;
    if (successorsNode && !this.#isSelf(successorsNode)) return handOff(successorsNode, request);
    if (name === 'project.add') {
      const wanted = (input.name as string | undefined) ?? nameForRemote(String(input.repository));
      return homes.withNameFree(wanted, () => request.here(input));
    }

    const project =
      AT_HOME.test(name) || name === 'project.trust' ? await homes.projectOf(input, call.caller) : undefined;
    const row = project === undefined ? undefined : projects.find(project);
    const isForHome = row && !projects.isAtHome(row.id) && (name !== 'project.trust' || isAdopted(row));
    return isForHome ? this.#toHome(row.id, request) : request.here(input);
  }

  #toHome(project: string, request: Request): Promise<unknown> {
    const {peers, homes, forwarder} = this.#needs;
    const home = homes.of(project);
    if (!peers.find(home)) throw unreachable(home, `it is the home of ${project}, and has not been heard`);
    if (request.hops < MOST_HOPS) return forwarder.forward(home, request, {...request.input, project});
    throw new Refusal('node_invalid_state', `The nodes disagree on the home of ${project}`, {
      guidance: 'Give it the same `home` in the config.yaml of each.',
    });
  }

  /** The project that the caller's folder implies is named, since that folder is not there. */
  async #portable({name, input, call}: Request): Promise<Addressed> {
    const takesProject =
      'project' in catalog[name].input().shape && input.cwd !== undefined && input.agent === undefined;
    return takesProject ? {...input, project: await this.#needs.homes.projectOf(input, call.caller)} : input;
  }

  /** Refuses a name that no node has. */
  #resolve(name: string | undefined): string | undefined {
    const {config, peers} = this.#needs;
    if (name === undefined) return undefined;
    const {node} = config.current;
    return name === 'localhost' || name.toLowerCase() === node.toLowerCase() ? node : peers.get(name).presence.name;
  }

  #isSelf(node: string): boolean {
    return node === this.#needs.config.current.node;
  }
}

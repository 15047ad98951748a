import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {isRefusal, Refusal, type ErrorCode} from '../../../../daemon-client/errors.ts';
import {newId} from '../../agents/agent-table.ts';
import {planSpawn} from '../../agents/spawn-plan.ts';
import {localTarget} from '../../checkouts/local-repository.ts';
import {chooseProject, type ProjectChoice} from '../../checkouts/project-choice.ts';
import type {Shared} from '../below.ts';
import {installedRuntimes} from '../mesh/presence.ts';
import type {Homes} from '../projects/homes.ts';
import type {Forwarder} from '../routing/forwarder.ts';
import type {Request} from '../routing/request.ts';
import type {Roster} from './roster.ts';
import {choose, judge, type Choice, type Wants} from './score.ts';

const KEPT_FOR_MS = 7 * 24 * 60 * 60 * 1000;
/** These prove that the node has stored no agent, and another node may not have the same fault. */
const TRY_THE_NEXT: ErrorCode[] = [
  ...(['node_unreachable', 'daemon_stopping', 'project_not_found', 'repository_unreachable'] as const),
  ...(['profile_not_found', 'runtime_not_found', 'sandbox_unavailable', 'host_unavailable'] as const),
];

type Order = ParsedInput<'agent.new'>;
type Needs = Pick<Shared, 'stateFolder' | 'config' | 'store' | 'projects' | 'agents' | 'mesh' | 'peers'> & {
  homes: Homes;
  roster: Roster;
  forwarder: Forwarder;
};

/** Gives each new agent its node. The choice is stored before it is acted on, so a repeat never makes a twin elsewhere. */
export class Placer {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async place(request: Request, named: string | undefined): Promise<unknown> {
    const {store, projects} = this.#needs;
    const order = request.input as Order;
    const {requestId} = request.call;
    const choice = await chooseProject(projects, order);
    const earlier = store.get<Choice>('SELECT node, reason FROM placements WHERE id = ?', requestId ?? null);
    if (earlier) return this.#send(request, choice, earlier, order.id ?? newId());

    this.#refuseIfNameTaken(order, choice.project.id);
    const wants = await this.#wantsOf(order, choice, named === undefined);
    if (named !== undefined && wants.only && wants.only.node !== named) throw ineligible({[named]: [wants.only.why]});
    const choices: Choice[] =
      named === undefined ? this.#choices(order, wants) : [{node: named, reason: 'operator_preferred'}];

    let firstRefusal: unknown;
    for (const chosen of choices) {
      try {
        this.#remember(requestId, chosen);
        return await this.#send(request, choice, chosen, order.id ?? newId());
      } catch (error) {
        if (!isRefusal(error) || !TRY_THE_NEXT.includes(error.body.code)) throw error;
        store.run('DELETE FROM placements WHERE id = ?', requestId ?? null);
        firstRefusal ??= error;
      }
    }
    throw firstRefusal;
  }

  #choices(order: Order, wants: Wants): Choice[] {
    const {mesh, roster} = this.#needs;
    const [self, ...others] = roster.candidates();
    const runtimes = installedRuntimes({...order.environment, ...order.env});
    const verdicts = judge([{...self, runtimes}, ...others], wants);
    let choices = choose(verdicts);
    // A checkout's bootstrap may bring the CLI, and if it does not, the failed start says how to install it.
    if (choices.length === 0) choices = choose(judge([self], {...wants, type: undefined})).map(asFallback);
    if (choices.length > 0) return mesh.url && !mesh.broker ? choices.map(asFallback) : choices;
    throw ineligible(Object.fromEntries(verdicts.map(({candidate, reasons}) => [candidate.name, reasons])));
  }

  async #wantsOf(order: Order, {project}: ProjectChoice, needsType: boolean): Promise<Wants> {
    const {stateFolder, config, projects, homes} = this.#needs;
    const {node} = config.current;
    const home = homes.of(project.id);
    const plan = () => planSpawn(order, {stateFolder, config: config.current, projects, isDryRun: true});
    const given = order.type ?? (order.command && 'command');
    // What is refused here may be in order on another node.
    const type = given ?? (needsType ? await plan().then(({type}) => type, unlessFault) : undefined);
    const only =
      (order.bead && {node: home, why: `a bead's agent runs on the project's home, ${home}`}) ??
      (order.profile_path && {node, why: `the profile's file is on ${node}`});
    return {type, labels: order.label, project: {name: project.id, home}, only: only || undefined};
  }

  async #send(
    request: Request,
    {project, folder}: ProjectChoice,
    {node, reason}: Choice,
    id: string,
  ): Promise<unknown> {
    const {config, projects, roster, forwarder} = this.#needs;
    const order = {...(request.input as Order), id, node: undefined, placement_reason: reason};
    roster.underWay.set(id, node);
    try {
      if (node === config.current.node) return await request.here(order);
      const base = project.path && !order.pr ? await localTarget(folder ?? project.path, order.base) : order.base;
      projects.register(project);
      return await forwarder.forward(node, request, {...order, project: project.id, base});
    } finally {
      roster.underWay.delete(id);
    }
  }

  #remember(requestId: string | undefined, chosen: Choice): void {
    const {store} = this.#needs;
    if (requestId === undefined) return;
    store.transaction(() => {
      store.run('DELETE FROM placements WHERE at < ?', new Date(Date.now() - KEPT_FOR_MS).toISOString());
      store.insert('placements', {id: requestId, ...chosen, at: new Date().toISOString()});
    });
  }

  #refuseIfNameTaken({name}: Order, project: string): void {
    const {agents, peers} = this.#needs;
    const all = [...agents.where('name = ?', name ?? ''), ...peers.all().flatMap((peer) => peers.agentsOf(peer))];
    const holder = all.find((agent) => agent.name === name && agent.project === project && agent.state !== 'discarded');
    if (!holder) return;
    throw new Refusal('agent_name_taken', `${project} already has an agent named ${name}, on ${holder.node}`, {
      guidance: 'Choose another name, or discard that agent.',
    });
  }
}

function asFallback({node}: Choice): Choice {
  return {node, reason: 'fleet_fallback'};
}

function unlessFault(error: unknown): undefined {
  if (!isRefusal(error)) throw error;
  return undefined;
}

function ineligible(nodes: Record<string, string[]>): Refusal {
  const lines = Object.entries(nodes).map(([node, reasons]) => `${node}: ${reasons.join(', and ')}`);
  return new Refusal('node_ineligible', ['No node can take this agent.', ...lines].join('\n'), {
    guidance: '`caco node list` shows the nodes, and `--node NAME` chooses one that is drained or full.',
    nodes,
  });
}

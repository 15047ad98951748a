import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {errorBody, Refusal} from '../../../../daemon-client/errors.ts';
import type {Agent} from '../../../../daemon-client/records/agent.ts';
import type {Succession} from '../../../../daemon-client/records/decision-point.ts';
import {git} from '../../../platform/git/git.ts';
import {orderOf} from '../../agents/lineage/successor-order.ts';
import type {Errands} from '../../agents/spawn.ts';
import {canonicalOf, updateCanonical} from '../../checkouts/canonical.ts';
import {privateRef, type CheckoutRow} from '../../checkouts/checkout-row.ts';
import {landedWork} from '../../checkouts/diff-base.ts';
import {leftBehind} from '../../lineage/left-behind.ts';
import type {Shared} from '../below.ts';
import {unreachable} from '../mesh/peers.ts';
import type {GitService} from '../projects/git-service.ts';
import type {Forwarder} from '../routing/forwarder.ts';
import type {Request} from '../routing/request.ts';

type Wanted = ParsedInput<'agent.wip-handoff'>;
type Needs = Pick<
  Shared,
  | 'stateFolder'
  | 'config'
  | 'store'
  | 'projects'
  | 'checkouts'
  | 'agents'
  | 'directory'
  | 'lifecycle'
  | 'handlers'
  | 'peers'
> & {forwarder: Forwarder; gitService: GitService};

/** Hands an agent of this node to a successor on another. The original keeps its checkout, whatever goes wrong. */
export async function handOffTo(node: string, request: Request, needs: Needs): Promise<Succession> {
  const {stateFolder, config, checkouts, agents, directory, lifecycle, handlers, forwarder} = needs;
  const wanted = request.input as Wanted;
  const id = await directory.find(wanted, request.call.caller);
  const asIfHere = {...wanted, agent: id, dry_run: true, keep_running: true};
  const preview = (await handlers['agent.wip-handoff']?.(asIfHere, request.call)) as Succession;
  const outline = {...preview, plan: {...preview.plan, stops_original: !wanted.keep_running}};
  refuseUnlessMovable(directory.describe(id), node, outline.plan.type, needs);
  if (wanted.dry_run) return outline;

  // It stops first, so that it writes nothing after the checkpoint.
  if (!wanted.keep_running) await lifecycle.end(id, 'stop', {reason: 'for a handoff'});
  const agent = agents.get(id);
  const checkpoint = await checkouts.current(agent.checkout_id);
  const checkout = checkouts.get(agent.checkout_id);
  const {name, type, model, goal} = outline.plan;
  const {environment, id: _, node: __, ...earlier} = orderOf(stateFolder, agent, checkout);
  const isSameProgram = type === agent.type;
  const order = {
    ...{...earlier, name, type, goal: goal || undefined, model: model ?? undefined, bead: undefined},
    ...{
      command: type === 'command' ? (wanted.command ?? earlier.command) : undefined,
      args: isSameProgram ? earlier.args : [],
    },
    ...{profile: wanted.profile ?? earlier.profile, env: {...earlier.env, ...wanted.env}},
    ...{sync: wanted.sync, async: wanted.async, placement_reason: 'operator_preferred'},
    ...{compute: wanted.compute, heritage: heritageOf(config.current.node, checkout, checkpoint, outline.brief)},
  };

  const successor = (await forwarder.forward(node, {...request, name: 'agent.new'}, order).catch((error: unknown) => {
    const {guidance, ...body} = errorBody(error);
    const next = body.may_be_in_progress ? 'Do not resume it before you know' : 'It can be resumed';
    throw Refusal.from({...body, guidance: `${guidance} ${agent.name} still has its work. ${next}.`});
  })) as Agent;
  const warning = await leftBehind(checkout);
  agents.together(() => {
    const news = `has handed its work to ${successor.name}, on ${node}`;
    agents.tell(agent, 'agent.handed_off', news);
    if (agents.get(id).state === 'stopped') agents.changeState(id, 'stopped', `it ${news}`);
    if (warning) agents.warn(id, warning);
  });
  return {...outline, dry_run: false, successor};
}

export function heritageOf(node: string, checkout: CheckoutRow, checkpoint: string, brief: string) {
  const {base_commit, upstream} = checkout;
  return {node, checkpoint, base_commit, upstream, landed: landedWork(checkout), brief};
}

/** On the successor's node: fetches the work, from which its checkout is then made. */
export function heritageErrand({stateFolder, store, projects, agents, gitService}: Needs): Errands[number] {
  return async (order, id) => {
    const {heritage, project: name, base} = order;
    if (!heritage || !name || !base) return undefined;
    const {node, checkpoint, base_commit, upstream, landed, brief} = heritage;
    const project = projects.get(name);
    await updateCanonical(canonicalOf(stateFolder, project), project.remote, base);
    const commits = [checkpoint, base_commit, upstream ?? [], landed.map(({head}) => head)].flat();
    const canonical = await gitService.fetchWork(project, node, commits);
    await git(['--git-dir', canonical, 'update-ref', privateRef({id} as CheckoutRow, 'inherited'), checkpoint]);

    const inheritance = {
      base_commit,
      upstream,
      landed: JSON.stringify(landed),
      inherited: checkpoint,
      restore_point: checkpoint,
    };
    return {
      order,
      whenStored() {
        store.update('checkouts', agents.get(id).checkout_id, inheritance);
        agents.update(id, {brief});
      },
    };
  };
}

function refuseUnlessMovable(agent: Agent, node: string, type: string, {peers}: Needs): void {
  const {isLive, presence} = peers.get(node);
  if (!isLive) throw unreachable(node, 'so nothing was stopped');
  const why = [
    agent.beads.length > 0 && 'it holds a bead',
    (agent.delegation ?? agent.mission) && 'it is a child, a worker or an orchestrator',
    (agent.pr ?? agent.friends[0]) && 'it works on a pull request, or in a friend project too',
    !presence.runtimes.includes(type) && `${type} is not installed there`,
  ].find(Boolean);
  if (!why) return;
  throw new Refusal('node_ineligible', `${agent.name} cannot move to ${node}: ${why}`, {
    guidance: 'Nothing was stopped. Without --node, its successor starts on the same node.',
    nodes: {[node]: [why]},
  });
}

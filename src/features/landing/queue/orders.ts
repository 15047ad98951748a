import type {Output} from '../../../../daemon-client/catalog/index.ts';
import {isRefusal, Refusal} from '../../../../daemon-client/errors.ts';
import {isInQueue, type LandingMode} from '../../../../daemon-client/records/landing.ts';
import type {LiveConfig} from '../../../platform/config/config-file.ts';
import {git} from '../../../platform/git/git.ts';
import {KeyedQueue} from '../../../platform/process/keyed-queue.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {AgentRow} from '../../agents/rows.ts';
import {refuseMode} from '../../checkouts/checkout-choice.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import {uncommittedIn} from '../../checkouts/checkpoint.ts';
import {commitCheckpoint, operationIn} from '../../checkouts/commit-work.ts';
import {diffBase} from '../../checkouts/diff-base.ts';
import {changedFiles, sumOf} from '../../checkouts/diff.ts';
import {projectOf, refuseUnlessWritable} from '../../checkouts/friend-access.ts';
import type {Projects} from '../../checkouts/projects.ts';
import {checksFor, possibleSlips, publishes, readPolicy, type Policy} from '../policy.ts';
import {lineKey, type TargetWatch} from '../target-watch.ts';
import type {LandingRow, Landings} from './landings.ts';
import {
  leftBehind,
  refuseIfDirty,
  refuseIfDiscarded,
  refuseIfMarked,
  refuseIfUnfinished,
  refuseIfUnsafe,
  remarksOn,
} from './readiness.ts';
import {subjectFor} from './squash.ts';
import type {Steering} from './steering.ts';
import {isAgentsFault, purposeOf} from './wording.ts';
import {refuseToLeaveWork, refuseToSkipLastCheck} from './work-elsewhere.ts';

export interface Order {
  endsAgent: boolean;
  askedBy: LandingRow['asked_by'];
  /** The friend project whose clone is to land, in place of the agent's own checkout. */
  friend?: string | null | undefined;
  mode?: LandingMode | undefined;
  /** What to do about work that is not committed. */
  uncommitted: 'refuse' | 'commit' | 'leave';
  /** By default, the agent's latest commit. */
  head?: string;
  message?: string | undefined;
  requestId?: string | undefined;
}

interface Survey {
  agent: AgentRow;
  checkout: CheckoutRow;
  checkpoint: string;
  policy: Policy;
  uncommitted: string[];
  warnings: string[];
}

interface Needs {
  config: LiveConfig;
  projects: Projects;
  checkouts: Checkouts;
  agents: AgentTable;
  landings: Landings;
  targets: TargetWatch;
  steering: Steering;
}

/** Checks an order to land, and puts it in its queue. An agent has one landing there at a time. */
export class Orders {
  /** Each may refuse, by throwing, an agent's own order to land its own checkout. */
  readonly gates: ((agentId: string) => void)[] = [];
  /** The same, for what has to look at the commit. */
  readonly commitGates: ((agentId: string, head: string) => Promise<void>)[] = [];
  readonly #needs: Needs;
  readonly #turns = new KeyedQueue();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async plan(agentId: string, {mode: wanted, friend}: Pick<Order, 'mode' | 'friend'>): Promise<Output<'landing.plan'>> {
    const {checkout, checkpoint, policy, uncommitted, warnings} = await this.#survey(agentId, friend);
    refuseMode(checkout.type, wanted);
    const mode = wanted ?? policy.mode;
    return {
      mode,
      target: checkout.target,
      changes: sumOf(await changedFiles(checkout.canonical, await diffBase(checkout, checkpoint), checkpoint)),
      uncommitted,
      checks: checksFor(policy, {merges: publishes(mode)}).map(({name, command}) => ({name, command})),
      needs_trust: policy.needsTrust && publishes(mode),
      is_busy: mode !== 'none' && operationIn(checkout) !== undefined,
      warnings: [...remarksOn(checkout), ...warnings],
    };
  }

  /** Work that was the agent's to put right is taken as it is now. Any other is the very commit that was approved. */
  retry(landing: LandingRow, requestId: string | undefined): Promise<LandingRow> {
    const {agent_id: agentId, ends_agent: endsAgent, mode, message, head} = landing;
    const order = {endsAgent: Boolean(endsAgent), mode, message: message ?? undefined, requestId};
    return this.place(agentId, {
      ...order,
      friend: this.#needs.checkouts.get(landing.checkout_id).friend,
      askedBy: 'operator',
      uncommitted: 'leave',
      ...(!isAgentsFault(landing) && {head}),
    });
  }

  place(agentId: string, order: Order): Promise<LandingRow> {
    return this.#turns.run(agentId, async () => {
      // The daemon that took this order may have died before it could answer.
      const {landings, agents} = this.#needs;
      const [earlier] = order.requestId
        ? landings.where('agent_id = ? AND request_id = ?', agentId, order.requestId)
        : [];
      if (earlier) return earlier;

      const survey = await this.#survey(agentId, order.friend);
      const {agent, checkout, policy} = survey;
      const mode = order.mode ?? policy.mode;
      refuseMode(checkout.type, order.mode);
      refuseIfDiscarded(agent);
      if (publishes(mode)) await refuseIfUnsafe(agent, checkout, order.head ?? survey.checkpoint, policy);
      if (order.endsAgent) refuseToSkipLastCheck(agent, checkout);
      if (order.endsAgent && order.mode !== 'none') await refuseToLeaveWork(agent, checkout, this.#needs);
      const head = order.head ?? (await this.#headOf(survey, order, mode));

      const last = landings.where('checkout_id = ?', checkout.id).at(-1);
      const isRepeat = agent.state === 'completed' && last?.status === 'landed' && last.head === head;
      if (isRepeat && (await diffBase(checkout, head)) === head) return last;

      if (isOwnOrder(order)) for (const gate of this.commitGates) await gate(agentId, head);
      for (const warning of survey.warnings) agents.warn(agentId, warning);
      return this.#enqueue(agent, checkout, policy, {...order, mode}, head);
    });
  }

  async #headOf({agent, checkout, checkpoint, uncommitted}: Survey, order: Order, mode: LandingMode): Promise<string> {
    if (mode !== 'none') {
      await refuseIfUnfinished(agent, checkout, uncommitted);
      if (order.uncommitted === 'refuse') refuseIfDirty(agent, uncommitted);
    }
    if (order.uncommitted !== 'commit' || uncommitted.length === 0) {
      return git(['--git-dir', checkout.canonical, 'rev-parse', `${checkpoint}^`]);
    }
    if (mode !== 'none') await refuseIfMarked(agent, checkout, checkpoint);
    const head = await commitCheckpoint(checkout, checkpoint, order.message ?? subjectFor(agent));
    await this.#needs.checkouts.noteCommit(checkout.id, head);
    return head;
  }

  async #survey(agentId: string, friend: Order['friend']): Promise<Survey> {
    const {agents, checkouts, config, projects, targets} = this.#needs;
    const agent = agents.get(agentId);
    const id = checkouts.idFor(agent, friend);
    refuseUnlessWritable(projects, agent.project, checkouts.get(id));
    // An order for a project whose home is away waits in its queue, and the target is fetched at its turn.
    const fetching = targets.fetch(checkouts.get(id)).catch((error: unknown) => {
      if (projects.isAtHome(agent.project) || !isRefusal(error, 'repository_unreachable')) throw error;
    });
    const [checkpoint] = await Promise.all([checkouts.current(id), fetching]);
    const checkout = checkouts.get(id);
    const [policy, changes, strays] = await Promise.all([
      readPolicy(projects, agent, checkout),
      uncommittedIn(checkout, checkpoint),
      leftBehind(checkout),
    ]);
    const slips = policy.settings.check ? [] : possibleSlips(config, projects, policy);
    return {
      agent,
      checkout,
      checkpoint,
      policy,
      warnings: [...strays, ...slips],
      uncommitted: changes.map(({path}) => path),
    };
  }

  #enqueue({id}: AgentRow, checkout: CheckoutRow, policy: Policy, order: Order & {mode: LandingMode}, head: string) {
    const {agents, landings, steering} = this.#needs;
    const {mode, askedBy} = order;
    refuseIfDiscarded(agents.get(id));

    if (isOwnOrder(order)) for (const gate of this.gates) gate(id);

    return agents.together(() => {
      const open = landings.where('agent_id = ?', id).find(({status}) => isInQueue(status));
      if (open && open.checkout_id !== checkout.id) throw this.#otherLandingFirst(open);
      // An order that gives no message keeps the one that was given for this very commit.
      const message = order.message ?? (open?.head === head ? open.message : null);
      const terms = {head, mode, ends_agent: Number(order.endsAgent), message};
      if (open && Object.entries(terms).every(([key, value]) => open[key as keyof typeof terms] === value)) {
        const approves = askedBy === 'operator' && open.status === 'awaiting_approval';
        return approves ? steering.approve(open) : open;
      }
      if (open) steering.cancel(open, 'a newer landing has taken its place');

      // An agent cannot get round a review by naming another mode.
      const waits = askedBy === 'agent' && (mode !== policy.mode || (publishes(mode) && policy.needsApproval));
      const last = landings.where("checkout_id = ? AND status != 'cancelled'", checkout.id).at(-1);
      const attempt = askedBy === 'agent' && last && isAgentsFault(last) ? last.attempt + 1 : 1;
      return landings.add(
        {
          ...terms,
          agent_id: id,
          checkout_id: checkout.id,
          request_id: order.requestId ?? null,
          queue: lineKey(checkout),
          asked_by: askedBy,
          attempt,
        },
        waits ? 'awaiting_approval' : 'queued',
        purposeOf(mode, checkout),
      );
    });
  }

  #otherLandingFirst({id, agent_id: agentId, checkout_id: checkoutId, status}: LandingRow): Refusal {
    const {agents, checkouts} = this.#needs;
    const agent = agents.get(agentId);
    const project = projectOf(agent, checkouts.get(checkoutId));
    return new Refusal('landing_invalid_status', `The landing of ${agent.name} in ${project} is still ${status}`, {
      guidance: `An agent lands in one project at a time. Wait for it, or run \`caco landing cancel ${id}\`.`,
    });
  }
}

/** The agent itself has asked to land its own checkout as it stands. */
function isOwnOrder({askedBy, head, friend}: Order): boolean {
  return askedBy === 'agent' && !head && !friend;
}

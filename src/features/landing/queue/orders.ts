import {join} from 'node:path';
import type {Output} from '../../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {isInQueue, type LandingMode} from '../../../../daemon-client/records/landing.ts';
import {count} from '../../../../daemon-client/text.ts';
import {git} from '../../../platform/git/git.ts';
import {KeyedQueue} from '../../../platform/process/keyed-queue.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import {uncommittedIn} from '../../checkouts/checkpoint.ts';
import {commitCheckpoint, unfinishedOperation} from '../../checkouts/commit-work.ts';
import {changedFiles, diffBase, sumOf} from '../../checkouts/diff.ts';
import type {Projects} from '../../checkouts/projects.ts';
import {unpushedSubmodules} from '../../checkouts/submodules.ts';
import {someOf} from '../overlap.ts';
import {checksFor, publishes, readPolicy, type Policy} from '../policy.ts';
import {lineKey, type TargetWatch} from '../target-watch.ts';
import type {LandingRow, Landings} from './landings.ts';
import {subjectFor} from './squash.ts';
import type {Steering} from './steering.ts';
import {isAgentsFault, purposeOf} from './wording.ts';

export interface Order {
  endsAgent: boolean;
  askedBy: LandingRow['asked_by'];
  mode?: LandingMode | undefined;
  /** What to do about work that is not committed. */
  uncommitted: 'refuse' | 'commit' | 'leave';
  message?: string | undefined;
  requestId?: string | undefined;
}

interface Needs {
  projects: Projects;
  checkouts: Checkouts;
  agents: AgentTable;
  landings: Landings;
  targets: TargetWatch;
  steering: Steering;
}

/** Checks an order to land, and puts it in its queue. An agent has one landing there at a time. */
export class Orders {
  readonly #needs: Needs;
  readonly #turns = new KeyedQueue();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async plan(agentId: string, wanted: LandingMode | undefined): Promise<Output<'landing.plan'>> {
    const {checkout, checkpoint, policy, uncommitted} = await this.#survey(agentId);
    const mode = wanted ?? policy.mode;
    return {
      mode,
      target: checkout.target,
      changes: sumOf(await changedFiles(checkout.canonical, await diffBase(checkout, checkpoint), checkpoint)),
      uncommitted,
      checks: checksFor(policy, {merges: publishes(mode)}).map(({name, command}) => ({name, command})),
      needs_trust: policy.needsTrust && publishes(mode),
    };
  }

  /** Trying again lands the agent's latest commit, and whatever it has not committed stays with it. */
  retry({agent_id: agentId, ends_agent: endsAgent, mode, message}: LandingRow, requestId: string | undefined) {
    const order = {endsAgent: Boolean(endsAgent), mode, message: message ?? undefined, requestId};
    return this.place(agentId, {...order, askedBy: 'operator', uncommitted: 'leave'});
  }

  place(agentId: string, order: Order): Promise<LandingRow> {
    return this.#turns.run(agentId, async () => {
      // The daemon that took this order may have died before it could answer.
      const {landings, checkouts} = this.#needs;
      const [earlier] = order.requestId
        ? landings.where('agent_id = ? AND request_id = ?', agentId, order.requestId)
        : [];
      if (earlier) return earlier;

      const {agent, checkout, checkpoint, policy, uncommitted} = await this.#survey(agentId);
      const mode = order.mode ?? policy.mode;
      if (mode !== 'none') refuseIfUnfinished(agent, checkout, order.uncommitted === 'refuse' ? uncommitted : []);
      if (publishes(mode)) await refuseIfUnsafe(agent, checkout, checkpoint, policy);

      if (order.uncommitted !== 'commit' || uncommitted.length === 0) {
        const head = await git(['--git-dir', checkout.canonical, 'rev-parse', `${checkpoint}^`]);
        return this.#enqueue(agent, checkout, policy, {...order, mode}, head);
      }
      const head = await commitCheckpoint(checkout, checkpoint, order.message ?? subjectFor(agent));
      await checkouts.refresh(checkout.id);
      return this.#enqueue(agent, checkout, policy, {...order, mode}, head);
    });
  }

  async #survey(agentId: string) {
    const {agents, checkouts, projects, targets} = this.#needs;
    const agent = agents.get(agentId);
    const [checkpoint] = await Promise.all([
      checkouts.current(agent.checkout_id),
      targets.fetch(checkouts.get(agent.checkout_id)),
    ]);
    const checkout = checkouts.get(agent.checkout_id);
    const [policy, changes] = await Promise.all([
      readPolicy(projects, agent, checkout),
      uncommittedIn(checkout, checkpoint),
    ]);
    return {agent, checkout, checkpoint, policy, uncommitted: changes.map(({path}) => path)};
  }

  #enqueue({id}: AgentRow, checkout: CheckoutRow, policy: Policy, order: Order & {mode: LandingMode}, head: string) {
    const {agents, landings, steering} = this.#needs;
    const {mode, askedBy} = order;
    refuseIfDiscarded(agents.get(id));

    return agents.together(() => {
      const open = landings.where('agent_id = ?', id).find(({status}) => isInQueue(status));
      // An order that gives no message keeps the one that was given for this very commit.
      const message = order.message ?? (open?.head === head ? open.message : null);
      const terms = {head, mode, ends_agent: Number(order.endsAgent), message};
      if (open && Object.entries(terms).every(([key, value]) => open[key as keyof typeof terms] === value)) {
        const approves = askedBy === 'operator' && open.status === 'awaiting_approval';
        return approves ? steering.approve(open) : open;
      }
      if (open) steering.cancel(open, 'a newer landing has taken its place');

      // An agent cannot get round a review by naming another mode.
      const waits = askedBy === 'agent' && publishes(mode) && (policy.needsApproval || mode !== policy.mode);
      const last = landings.where("agent_id = ? AND status != 'cancelled'", id).at(-1);
      const attempt = askedBy === 'agent' && last && isAgentsFault(last) ? last.attempt + 1 : 1;
      return landings.add(
        {
          ...terms,
          agent_id: id,
          request_id: order.requestId ?? null,
          queue: lineKey(checkout),
          asked_by: askedBy,
          attempt,
        },
        waits ? 'awaiting_approval' : 'queued',
        purposeOf(mode, checkout.target),
      );
    });
  }
}

function refuseIfDiscarded({id, name, state, intent}: AgentRow): void {
  if (state !== 'discarded' && intent !== 'discard') return;
  throw new Refusal('agent_invalid_state', `${name} is discarded`, {
    guidance: `\`caco agent restore ${id}\` brings it back.`,
  });
}

function refuseIfUnfinished(agent: AgentRow, {folder}: CheckoutRow, files: string[]): void {
  refuseIfDiscarded(agent);
  const operation = unfinishedOperation(join(folder, '.git'));
  if (operation) {
    throw new Refusal('checkout_busy', `${agent.name} is in the middle of a ${operation}`, {
      guidance: `Finish or abort the ${operation}, then land again.`,
    });
  }
  if (files.length === 0) return;
  throw new Refusal(
    'checkout_dirty',
    `${agent.name} has ${count(files.length, 'uncommitted file')}: ${someOf(files)}`,
    {
      guidance: 'Commit or remove them, or land again with --commit.',
      files,
    },
  );
}

async function refuseIfUnsafe({name, project}: AgentRow, checkout: CheckoutRow, checkpoint: string, policy: Policy) {
  if (policy.needsTrust) {
    throw new Refusal(
      'project_untrusted',
      `Work lands only after the repository's own check: ${policy.settings.check}`,
      {
        guidance: `Read it, and if you agree, the operator runs \`caco project trust ${project}\`.`,
        project,
      },
    );
  }
  const files = await unpushedSubmodules(checkout, checkpoint);
  if (files.length === 0) return;
  throw new Refusal('submodule_unpushed', `${name} has commits in ${someOf(files)} that no other repository has`, {
    guidance: 'Push them from the submodule, then land again.',
    files,
  });
}

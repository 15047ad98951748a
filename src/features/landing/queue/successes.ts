import {on} from 'node:events';
import {failpoint} from '../../../platform/process/failpoint.ts';
import type {Watcher} from '../../activity/watcher.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {Lifecycle} from '../../agents/lifecycle.ts';
import {isAncestor, targetRef} from '../../checkouts/canonical.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import {targetName} from '../../checkouts/friend-access.ts';
import type {Success} from './lander.ts';
import type {LandingRow, Landings} from './landings.ts';
import {shareLanding} from './shared-landings.ts';

/** An agent that asked for its own end has this long to hear the answer and finish its turn. */
const LAST_WORDS_MS = 3000;

interface Needs {
  agents: AgentTable;
  checkouts: Checkouts;
  lifecycle: Lifecycle;
  watcher: Watcher;
  landings: Landings;
}

/** Records that work has gone where it should, and in the same transaction the intent to end its agent. */
export class Successes {
  readonly #needs: Needs;
  readonly #beingShared = new Map<string, Promise<void>>();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async record(id: string, success: Success): Promise<void> {
    const {agents, checkouts, landings} = this.#needs;
    const {checkout_id: checkoutId, head, mode} = landings.get(id);
    const target = targetName(checkouts.get(checkoutId));

    agents.together(() => {
      if (success.status === 'pr_open') return this.#recordPullRequest(id, success);
      const isLanded = success.status === 'landed';
      const reason = isLanded ? `landed ${success.commit.slice(0, 7)} on ${target}` : success.reason;
      const holder = isLanded ? success.commit : success.status === 'skipped' && success.heldBy;
      const kind = mode !== 'direct' ? 'pull_request' : isLanded ? 'squash' : 'found';
      if (holder) checkouts.noteLanding(checkoutId, {head, holder, kind});
      this.#endAgent(landings.update(id, {status: success.status, reason}));
    });
    failpoint('landing.recorded');
    await this.#share(id, checkoutId);
  }

  /** Resolves once a recorded landing also holds for the agents that have commits in common with its own. */
  async untilShared(id: string): Promise<void> {
    await Promise.allSettled([this.#beingShared.get(id)]);
  }

  /** A push may have arrived although the remote was lost before it could say so. The target has just been fetched. */
  async recordLateArrivals(checkoutId: string): Promise<void> {
    const {agents, checkouts, landings} = this.#needs;
    const {canonical, target} = checkouts.get(checkoutId);
    const doubtful = landings.where("checkout_id = ? AND cause = 'publish_failed' AND mode = 'direct'", checkoutId);
    for (const {id, head, commit_id: holder} of doubtful) {
      if (!holder || !(await isAncestor(canonical, holder, targetRef(target)))) continue;
      agents.together(() => {
        checkouts.noteLanding(checkoutId, {head, holder, kind: 'squash'});
        landings.update(id, {
          status: 'landed',
          cause: null,
          reason: `landed ${holder.slice(0, 7)} on ${target} after all`,
        });
      });
      await this.#share(id, checkoutId);
    }
  }

  /** GitHub has merged the pull request of an earlier landing. */
  async recordMerge(earlier: LandingRow, change: Partial<LandingRow>): Promise<void> {
    const {agents, checkouts, landings} = this.#needs;
    const {id, agent_id: agentId, checkout_id: checkoutId, head, mode} = earlier;
    agents.together(() => {
      const landing = landings.update(id, {...change, status: 'landed'});
      const hasLandedSince = landings.where("checkout_id = ? AND status = 'landed'", checkoutId).at(-1)?.id !== id;
      if (!hasLandedSince)
        checkouts.noteLanding(checkoutId, {head, holder: String(landing.commit_id), kind: 'pull_request'});
      if (mode === 'pr_auto_merge' && landings.latestOf(agentId)?.id === id) this.#endAgent(landing);
    });
    await this.#share(id, checkoutId);
  }

  async #share(id: string, checkoutId: string): Promise<void> {
    const {agents, checkouts} = this.#needs;
    const sharing = shareLanding(agents, checkouts, checkoutId).finally(() => this.#beingShared.delete(id));
    this.#beingShared.set(id, sharing);
    await Promise.all([sharing, checkouts.recount(checkoutId)]);
  }

  #recordPullRequest(id: string, {pullRequest, caveat}: Extract<Success, {status: 'pr_open'}>): void {
    const {landings} = this.#needs;
    const {number, url} = pullRequest;
    for (const earlier of landings.where("checkout_id = ? AND status = 'pr_open'", landings.get(id).checkout_id)) {
      landings.update(earlier.id, {status: 'cancelled', reason: `newer work has taken its place in #${number}`});
    }
    const reason = [`has pull request #${number} open: ${url}`, caveat].filter(Boolean).join('; ');
    const landing = landings.update(id, {status: 'pr_open', reason, pull_request: JSON.stringify(pullRequest)});
    if (landing.mode === 'pr_review') this.#endAgent(landing);
  }

  #endAgent({agent_id: agentId, ends_agent: endsAgent, asked_by: askedBy, status, reason}: LandingRow): void {
    if (!endsAgent) return;
    const {agents, lifecycle} = this.#needs;
    const {activity, state} = agents.get(agentId);
    const mayBeListening = askedBy === 'agent' && activity !== 'idle' && state === 'running';
    const why = status === 'skipped' ? `nothing landed: ${reason}` : reason;
    lifecycle.complete(agentId, why, () => (mayBeListening ? this.#lastWords(agentId) : Promise.resolve()));
  }

  async #lastWords(agentId: string): Promise<void> {
    const signal = AbortSignal.timeout(LAST_WORDS_MS);
    try {
      for await (const [id] of on(this.#needs.watcher, 'turnEnded', {signal})) if (id === agentId) return;
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }
}

import pLimit from 'p-limit';
import type {Logger} from 'pino';
import type {PullRequest} from '../../../../daemon-client/records/landing.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import type {Projects} from '../../checkouts/projects.ts';
import {Rejection} from '../destination.ts';
import {readPolicy} from '../policy.ts';
import type {PullRequests} from '../pull-requests/index.ts';
import {pullRequestOf, type LandingRow, type Landings} from './landings.ts';
import type {Rejections} from './rejections.ts';
import type {Successes} from './successes.ts';

const LOOK_MS = 30_000;
const AT_ONCE = 4;

interface Needs {
  log: Logger;
  projects: Projects;
  checkouts: Checkouts;
  agents: AgentTable;
  landings: Landings;
  pullRequests: PullRequests;
  successes: Successes;
  rejections: Rejections;
}

/** Follows each open pull request until it is merged or closed. */
export class PullRequestWatch {
  readonly #needs: Needs;
  readonly #limit = pLimit(AT_ONCE);
  readonly #looks = new Map<string, Promise<void>>();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  start(): void {
    setInterval(() => void this.lookAtAll(), LOOK_MS);
    void this.lookAtAll();
  }

  async lookAtAll(): Promise<void> {
    await Promise.all(this.#needs.landings.where("status = 'pr_open'").map(({id}) => this.look(id)));
  }

  async lookFor(checkoutId: string): Promise<void> {
    const open = this.#needs.landings.where("status = 'pr_open' AND checkout_id = ?", checkoutId);
    await Promise.all(open.map(({id}) => this.look(id)));
  }

  /** If GitHub does not answer, what is known stays as it is, and its `checked_at` shows its age. */
  look(id: string): Promise<void> {
    const look =
      this.#looks.get(id) ??
      this.#limit(() => this.#look(id))
        .catch((err: unknown) => this.#needs.log.warn({err, landing: id}, 'a pull request could not be read'))
        .finally(() => this.#looks.delete(id));
    this.#looks.set(id, look);
    return look;
  }

  async #look(id: string): Promise<void> {
    const {agents, checkouts, projects, landings, pullRequests, successes, rejections} = this.#needs;
    const landing = landings.get(id);
    const known = pullRequestOf(landing);
    if (!known || landing.status !== 'pr_open') return;

    const agent = agents.get(landing.agent_id);
    const checkout = checkouts.get(landing.checkout_id);
    const {settings} = await readPolicy(projects, agent, checkout);
    const {pullRequest, mergeCommit} = await pullRequests.look({agent, checkout, mode: landing.mode, settings}, known);
    if (landings.get(id).status !== 'pr_open') return;

    const {number, state} = pullRequest;
    const change = {pull_request: JSON.stringify(pullRequest)};
    if (state === 'merged') {
      const reason = `landed through pull request #${number}`;
      return successes.recordMerge(landing, {...change, reason, commit_id: mergeCommit ?? landing.commit_id});
    }
    agents.together(() => {
      landings.update(id, change);
      if (state === 'open') this.#tellOfChange(landing, known, pullRequest);
    });
    if (state === 'closed')
      await rejections.record(id, new Rejection('pr_closed', `pull request #${number} was closed`));
  }

  #tellOfChange({agent_id: agentId}: LandingRow, before: PullRequest, {number, checks, review}: PullRequest): void {
    const {agents} = this.#needs;
    const news = [
      checks !== before.checks && `checks ${checks}`,
      review !== before.review && `review ${review.replace('_', ' ')}`,
    ];
    if (!news.some(Boolean)) return;
    agents.tell(
      agents.get(agentId),
      'landing.pr_changed',
      `has news in pull request #${number}: ${news.filter(Boolean).join(', ')}`,
    );
  }
}

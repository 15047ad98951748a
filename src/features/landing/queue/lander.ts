import {isRefusal} from '../../../../daemon-client/errors.ts';
import type {PullRequest} from '../../../../daemon-client/records/landing.ts';
import {failpoint} from '../../../platform/process/failpoint.ts';
import {agentFiles} from '../../agents/agent-files.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import {mayWrite, projectOf} from '../../checkouts/friend-access.ts';
import type {Projects} from '../../checkouts/projects.ts';
import {pullOf} from '../../checkouts/pull-checkout.ts';
import {Target} from '../../checkouts/target.ts';
import type {Checker} from '../checks/checker.ts';
import type {Subject} from '../checks/scratch.ts';
import {Rejection, type Delivery, type Destination} from '../destination.ts';
import {checksFor, publishes, readPolicy, type Check, type Policy} from '../policy.ts';
import {recordArtifact} from '../publish/artifact.ts';
import type {TreeEntry} from '../publish/edit-tree.ts';
import {pullBranch} from '../publish/pull-branch.ts';
import {publishSummaries, STATE_BRANCH} from '../publish/summaries.ts';
import {targetBranch} from '../publish/target-branch.ts';
import {unlandedWork} from '../publish/unlanded-work.ts';
import type {PullRequests} from '../pull-requests/index.ts';
import type {TargetWatch} from '../target-watch.ts';
import {pullRequestOf, type LandingRow, type Landings} from './landings.ts';
import {squash} from './squash.ts';
import {rejectIfStranger} from './stranger.ts';

const MOST_BUILDS = 10;

export type Success =
  | {status: 'landed'; commit: string}
  | {status: 'pr_open'; pullRequest: PullRequest; caveat: string | undefined}
  | {status: 'recorded'; reason: string}
  /** `heldBy` is a commit of the target that has all of the work already. */
  | {status: 'skipped'; reason: string; heldBy?: string};

interface Checked {
  commit: string;
  onto: string;
  summaries: TreeEntry[];
}

interface Needs {
  stateFolder: string;
  projects: Projects;
  checkouts: Checkouts;
  agents: AgentTable;
  landings: Landings;
  targets: TargetWatch;
  checker: Checker;
  pullRequests: PullRequests;
  /** Learns what has become of the checkout's earlier landings, which changes what is left to land. */
  catchUp: (checkoutId: string) => Promise<void>;
}

/** Takes one landing from the head of its queue to its outcome. It throws whatever keeps the work from landing. */
export class Lander {
  readonly #id: string;
  readonly #signal: AbortSignal;
  readonly #needs: Needs;

  constructor(id: string, signal: AbortSignal, needs: Needs) {
    this.#id = id;
    this.#signal = signal;
    this.#needs = needs;
  }

  async land(): Promise<Success> {
    for (let build = 1; build <= MOST_BUILDS; build += 1) {
      const success = await this.#tryOnce();
      if (success) return success;
      this.#step('the target has moved; building again');
    }
    throw new Rejection('target_busy', `the target moved during its checks, ${MOST_BUILDS} times in a row`);
  }

  /** Gives nothing if the target moved meanwhile. */
  async #tryOnce(): Promise<Success | undefined> {
    const {agents, checkouts, projects, landings, targets, catchUp} = this.#needs;
    const landing = landings.get(this.#id);
    if (landing.status === 'queued') this.#step('merging');

    const agent = agents.get(landing.agent_id);
    const tip = await targets.fetch(checkouts.get(landing.checkout_id));
    await catchUp(landing.checkout_id);
    const checkout = checkouts.get(landing.checkout_id);
    const policy = await readPolicy(projects, agent, checkout);
    const delivery = {agent, checkout, mode: landing.mode, settings: policy.settings};
    if (!publishes(landing.mode)) return this.#withoutMerging(delivery, policy, landing, tip);

    const destination = await this.#destinationOf(delivery, policy);
    const {commit_id: commit, onto, head} = landing;
    if (landing.status === 'publishing' && commit && onto) {
      const {summaries} = await unlandedWork(checkout, head, [onto]);
      return this.#publish(delivery, destination, {commit, onto, summaries});
    }
    return this.#build(delivery, policy, destination, landing.mode === 'direct' ? tip : await destination.tip());
  }

  async #build(
    delivery: Delivery,
    policy: Policy,
    destination: Destination,
    onto: string,
  ): Promise<Success | undefined> {
    const {landings} = this.#needs;
    const landing = landings.get(this.#id);
    if (policy.needsTrust) {
      const trust = `caco project trust ${projectOf(delivery.agent, delivery.checkout)}`;
      throw new Rejection('setup_failed', `the repository's own check may not run before \`${trust}\``);
    }
    this.#rejectUnlessWritable(delivery);
    await rejectIfStranger(delivery, landing.head, onto);
    const {commit, summaries} = await squash(delivery, landing, onto, destination.name);
    if (commit === undefined) {
      await this.#check(delivery, checksFor(policy, {merges: false}), {commit: landing.head, onto});
      await publishSummaries(delivery.checkout, destination.remote, summaries);
      const reason =
        summaries.length > 0
          ? `only its summaries went to ${STATE_BRANCH}`
          : `it has nothing that ${destination.name} lacks`;
      return {status: 'skipped', reason, heldBy: onto};
    }

    await refuseBrokenSettings(delivery.checkout, commit);
    try {
      await this.#check(delivery, checksFor(policy, {merges: true}), {commit, onto});
    } catch (error) {
      // The target may have been what failed, and been mended since.
      if (error instanceof Rejection && (await destination.tip().catch(() => onto)) !== onto) return undefined;
      throw error;
    }
    this.#signal.throwIfAborted();
    this.#rejectUnlessWritable(delivery);
    failpoint('landing.checked');
    // Stored first, so that the next daemon looks for this very commit instead of making its twin.
    landings.update(this.#id, {status: 'publishing', reason: 'publishing', commit_id: commit, onto});
    failpoint('landing.marked');
    return this.#publish(delivery, destination, {commit, onto, summaries});
  }

  async #publish(
    {checkout}: Delivery,
    destination: Destination,
    {commit, onto, summaries}: Checked,
  ): Promise<Success | undefined> {
    await publishSummaries(checkout, destination.remote, summaries);
    const paths = summaries.map(({path}) => Buffer.from(path, 'latin1').toString());
    const published = await destination.publish({commit, onto, summaries: paths});
    failpoint('landing.published');
    if (published.kind === 'target_moved') return undefined;
    if (published.kind === 'landed') return {status: 'landed', commit};
    return {status: 'pr_open', pullRequest: published.pullRequest, caveat: published.caveat};
  }

  async #withoutMerging(delivery: Delivery, policy: Policy, {head, mode}: LandingRow, tip: string): Promise<Success> {
    await this.#check(delivery, checksFor(policy, {merges: false}), {commit: head, onto: tip});
    if (mode === 'none') return {status: 'skipped', reason: 'its mode is none'};
    const patch = await recordArtifact(
      delivery.checkout,
      head,
      agentFiles(this.#needs.stateFolder, delivery.agent).result,
    );
    return {status: 'recorded', reason: `recorded its work in ${patch}`};
  }

  #destinationOf(delivery: Delivery, {isReadOnly}: Policy): Destination | Promise<Destination> {
    const {landings, pullRequests, targets} = this.#needs;
    const pull = pullOf(delivery.checkout);
    if (pull) return pullBranch(delivery, pull, this.#needs);
    if (delivery.mode === 'direct') {
      if (!isReadOnly) return targetBranch(targets, delivery.checkout);
      throw new Rejection(
        'setup_failed',
        'config.yaml allows no pushes to origin, so work lands only as a pull request',
      );
    }
    const earlier = landings.where('checkout_id = ? AND pull_request IS NOT NULL', delivery.checkout.id).at(-1);
    return pullRequests.destination(delivery, earlier && pullRequestOf(earlier));
  }

  /** The grant may be taken back while a landing waits, or while it is checked. */
  #rejectUnlessWritable({agent, checkout: {friend}}: Delivery): void {
    if (!friend || mayWrite(this.#needs.projects, agent.project, friend)) return;
    throw new Rejection('setup_failed', `config.yaml no longer lets the agents of ${agent.project} write to ${friend}`);
  }

  #check({agent, checkout}: Delivery, checks: readonly Check[], subject: Subject): Promise<void> {
    const trial = {agent, checkout, landingId: this.#id, signal: this.#signal, onStep: this.#step};
    return this.#needs.checker.run(checks, subject, trial);
  }

  #step = (reason: string): void => {
    this.#signal.throwIfAborted();
    this.#needs.landings.update(this.#id, {status: 'checking', reason, commit_id: null, onto: null});
  };
}

/** Settings that cannot be read would stop every later spawn and landing, also the one that mends them. */
async function refuseBrokenSettings({target, canonical}: Delivery['checkout'], commit: string): Promise<void> {
  await new Target(target, canonical, commit).settings().catch((error: unknown) => {
    throw isRefusal(error) ? new Rejection('check_failed', error.message) : error;
  });
}

import type {PullRequest} from '../../../../daemon-client/records/landing.ts';
import {oneLine} from '../../../../daemon-client/text.ts';
import {git} from '../../../platform/git/git.ts';
import type {Pull} from '../../../platform/github/pull.ts';
import type {Description, Head, Pulls} from '../../../platform/github/pulls.ts';
import {isAncestor} from '../../checkouts/canonical.ts';
import {pushLargeFiles} from '../../checkouts/large-files.ts';
import {Rejection, type Candidate, type Delivery, type Published} from '../destination.ts';
import {askToMerge} from './auto-merge.ts';
import {fetchBase, generatedBranch, leaseBranch, ordinalOf, pushBranch} from './branches.ts';
import {describeCommit, withSummaries} from './description.ts';
import {recordOf} from './record.ts';
import type {Topology} from './topology.ts';

/** The branch that takes a candidate, with its pull request if it has one, and the latest that was merged before it. */
interface Place {
  head: Head;
  pull: Pull | undefined;
  merged: Pull | undefined;
}

/** Puts candidates into an agent's pull request. Each step looks at GitHub first, so all of it can be repeated. */
export class Publisher {
  readonly #delivery: Delivery;
  readonly #topology: Topology;
  readonly #pulls: Pulls;
  readonly #earlier: PullRequest | undefined;

  constructor(delivery: Delivery, topology: Topology, pulls: Pulls, earlier: PullRequest | undefined) {
    this.#delivery = delivery;
    this.#topology = topology;
    this.#pulls = pulls;
    this.#earlier = earlier;
  }

  /** Fails if gh cannot read the repository, which is better learned before the checks have run. */
  async tryGitHub(): Promise<void> {
    await this.#pulls.from(this.#head(1));
  }

  async publish(candidate: Candidate): Promise<Published> {
    const {checkout, mode} = this.#delivery;
    const {head, pull, merged} = await this.#findPlace(candidate.commit);
    if (pull && pull.state !== 'OPEN') return {kind: 'pull_request', pullRequest: recordOf(pull)};
    if (!pull && merged && (await this.#predates(candidate, merged))) return {kind: 'target_moved'};

    const message = await git(['--git-dir', checkout.canonical, 'cat-file', 'commit', candidate.commit]);
    const commitText = describeCommit(message.slice(message.indexOf('\n\n')));
    const description = withSummaries(commitText, candidate.summaries, this.#topology.head.repository);

    await this.#push(candidate, head.branch, pull);
    const open = pull ? await this.#update(pull.number, description) : await this.#open(head, description);
    // It ended just before the push, so it never had this commit, and its merge must not count as this landing.
    if (open.state !== 'OPEN' && open.headRefOid !== candidate.commit) return this.publish(candidate);

    const published = {kind: 'pull_request', pullRequest: recordOf(open)} as const;
    if (mode !== 'pr_auto_merge') return published;

    const refusal = await askToMerge(this.#pulls, open.number, candidate.commit, commitText);
    return refusal ? {...published, caveat: `GitHub will not merge it by itself (${oneLine(refusal)})`} : published;
  }

  #head(ordinal: number): Head {
    return {owner: this.#topology.head.repository.owner, branch: generatedBranch(this.#delivery.agent.id, ordinal)};
  }

  async #findPlace(commit: string): Promise<Place> {
    const earlier = this.#earlier;
    // A daemon that was killed may have published this very commit, and that pull request may have ended since.
    const isUnrecorded = ({headRefOid, url}: Pull) =>
      headRefOid === commit && !(url === earlier?.url && earlier.state === 'closed');

    let merged: Pull | undefined;
    for (let ordinal = earlier ? ordinalOf(earlier.branch) : 1; ; ordinal += 1) {
      const head = this.#head(ordinal);
      const all = await this.#pulls.from(head);
      const pull = all.find(({state}) => state === 'OPEN') ?? all.find(isUnrecorded);
      if (pull || all.length === 0) return {head, pull, merged};
      merged = all.find(({state}) => state === 'MERGED') ?? merged;
    }
  }

  /** A candidate that was made before the last pull request was merged would offer that work a second time. */
  async #predates({onto}: Candidate, {mergeCommit}: Pull): Promise<boolean> {
    const {checkout} = this.#delivery;
    if (!mergeCommit || (await fetchBase(checkout, this.#topology)) === onto) return false;
    return !(await isAncestor(checkout.canonical, mergeCommit.oid, onto));
  }

  async #push({commit, onto}: Candidate, branch: string, open: Pull | undefined): Promise<void> {
    const {checkout} = this.#delivery;
    const {head, baseBranch} = this.#topology;
    if (branch === baseBranch || branch === checkout.target) {
      throw new Rejection('setup_failed', `${branch} is the base branch, so it cannot take the pull request's commit`);
    }
    const leased = await leaseBranch(checkout, head, branch);
    if (leased === commit) return;
    await pushLargeFiles(checkout.canonical, head.url, onto, commit);
    // Auto-merge was asked for the commit that is there now, and GitHub would carry it over to this one.
    if (open) await this.#pulls.cancelAutoMerge(open.number);
    await pushBranch(checkout, head, {branch, leased, commit});
  }

  async #update(number: number, description: Description): Promise<Pull> {
    const base = this.#topology.baseBranch;
    const now = await this.#pulls.view(number);
    if (now.state !== 'OPEN') return now;
    await this.#pulls.update(number, {...description, ...(now.baseRefName !== base && {base})});
    return now;
  }

  async #open(head: Head, description: Description): Promise<Pull> {
    // A failure does not prove that there is none: the answer may be lost, or a killed daemon's gh may have been first.
    const [creation] = await Promise.allSettled([this.#pulls.create(head, this.#topology.baseBranch, description)]);
    const [pull] = await this.#pulls.from(head);
    if (pull) return pull;
    if (creation.status === 'rejected') throw creation.reason;
    throw new Rejection('publish_failed', `gh opened a pull request from ${head.branch}, but GitHub does not list it`);
  }
}

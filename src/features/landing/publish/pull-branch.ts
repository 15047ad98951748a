import {isAncestor} from '../../checkouts/canonical.ts';
import type {Projects} from '../../checkouts/projects.ts';
import {whyNoPushes, type CheckedOutPull} from '../../checkouts/pull-checkout.ts';
import {Rejection, type Delivery, type Destination} from '../destination.ts';
import type {PullRequests} from '../pull-requests/index.ts';
import type {TargetWatch} from '../target-watch.ts';
import {targetBranch} from './target-branch.ts';

interface Needs {
  projects: Projects;
  targets: TargetWatch;
  pullRequests: PullRequests;
}

/** The destination of a `pr_branch` checkout: one more commit on its pull request's own branch. */
export async function pullBranch(delivery: Delivery, pull: CheckedOutPull, needs: Needs): Promise<Destination> {
  const {agent, checkout} = delivery;
  const refusal = await whyNoPushes(pull, needs.projects.declared(agent.project));
  if (refusal) throw new Rejection('setup_failed', refusal);

  const branch = targetBranch(needs.targets, checkout);
  return {
    ...branch,
    async publish(candidate) {
      // A commit on the branch of a finished pull request would count as landed, and go nowhere.
      const {state} = (await needs.pullRequests.look(delivery, pull)).pullRequest;
      if (state === 'open' || (await isAncestor(checkout.canonical, candidate.commit, await branch.tip()))) {
        return branch.publish(candidate);
      }
      throw new Rejection('pr_closed', `pull request #${pull.number} has been ${state}`);
    },
  };
}

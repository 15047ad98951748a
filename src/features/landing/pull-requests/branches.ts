import {askGit, git, GitError} from '../../../platform/git/git.ts';
import {privateRef, type CheckoutRow} from '../../checkouts/checkout-row.ts';
import {Rejection} from '../destination.ts';
import {remoteTip} from '../publish/move-branch.ts';
import type {Remote, Topology} from './topology.ts';

/** Each pull request of an agent has a branch of its own, so what reviewers added to a finished one stays there. */
export function generatedBranch(agentId: string, ordinal: number): string {
  return `caco/${agentId}-${ordinal}`;
}

export function ordinalOf(branch: string): number {
  return Number(/-(\d+)$/.exec(branch)?.[1] ?? 1);
}

/** Under a ref of its own, since the target's refs follow the operator's repository, with its unpushed commits. */
export async function fetchBase(checkout: CheckoutRow, {base, baseBranch}: Topology): Promise<string> {
  const ref = privateRef(checkout, 'pull-request/base');
  const options = ['--quiet', '--no-tags', '--no-write-fetch-head', '--update-shallow', '--no-recurse-submodules'];
  try {
    await inCanonical(checkout, 'fetch', ...options, '--', base.url, `+refs/heads/${baseBranch}:${ref}`);
  } catch (error) {
    if (!(error instanceof GitError && error.message.includes("couldn't find remote ref"))) throw error;
    throw new Rejection(
      'setup_failed',
      `The remote ${base.name} has no branch named ${baseBranch}. Push it, or set integration.pr_base ` +
        "to BRANCH, or to REMOTE/BRANCH with one of the project's `remotes`",
    );
  }
  return inCanonical(checkout, 'rev-parse', ref);
}

/** Resolves to the branch's commit on the remote, or to '' if it has none. Rejects if Caco did not put it there. */
export async function leaseBranch(checkout: CheckoutRow, remote: Remote, branch: string): Promise<string> {
  const found = await remoteTip(checkout.canonical, remote.url, branch);
  if (!found) return '';
  if (await askGit(['--git-dir', checkout.canonical, 'show-ref', '--verify', pushedRef(checkout, found)])) return found;
  throw new Rejection(
    'publish_failed',
    `Someone else has pushed ${found.slice(0, 8)} to ${branch} on ${remote.name}, and Caco will not overwrite it. ` +
      'Merge or close its pull request, or delete that branch, and land again',
  );
}

/** Moves the branch to the commit, if it is still where `leaseBranch` found it. */
export async function pushBranch(
  checkout: CheckoutRow,
  remote: Remote,
  {branch, leased, commit}: {branch: string; leased: string; commit: string},
): Promise<void> {
  // Noted first, so that the next daemon knows the commit as its own if this one is killed during the push.
  await inCanonical(checkout, 'update-ref', pushedRef(checkout, commit), commit);
  const ref = `refs/heads/${branch}`;
  const options = ['--quiet', '--no-follow-tags', '--recurse-submodules=no', `--force-with-lease=${ref}:${leased}`];
  await inCanonical(checkout, 'push', ...options, '--', remote.url, `${commit}:${ref}`);
}

function pushedRef(checkout: CheckoutRow, commit: string): string {
  return privateRef(checkout, `pull-request/pushed/${commit}`);
}

function inCanonical({canonical}: CheckoutRow, ...args: string[]): Promise<string> {
  return git(['--git-dir', canonical, ...args]);
}

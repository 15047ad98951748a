import {existsSync} from 'node:fs';
import {join} from 'node:path';
import type {ParsedInput} from '../../../../../daemon-client/catalog/index.ts';
import {messageOf, Refusal} from '../../../../../daemon-client/errors.ts';
import {liesWithin} from '../../../../platform/files/lies-within.ts';
import {readTail} from '../../../../platform/files/read-file.ts';
import {GitError} from '../../../../platform/git/git.ts';
import type {GuardedGit} from '../../../../platform/git/guarded-git.ts';
import type {KeyedQueue} from '../../../../platform/process/keyed-queue.ts';
import type {AgentTable} from '../../../agents/agent-table.ts';
import type {AgentRow} from '../../../agents/rows.ts';
import {readOnly} from '../../../checkouts/checkout-choice.ts';
import type {CheckoutRow} from '../../../checkouts/checkout-row.ts';
import type {Checkouts} from '../../../checkouts/checkouts.ts';
import {uncommittedIn} from '../../../checkouts/checkpoint.ts';
import {commitCheckpoint, unfinishedOperation} from '../../../checkouts/commit-work.ts';
import {targetName} from '../../../checkouts/friend-access.ts';
import {isObserver, repositoryOf} from '../../../checkouts/git-folders.ts';
import {someOf} from '../../overlap.ts';
import {inCanonical, inRepository} from '../in-checkout.ts';
import {dropCorruptRefs} from './corrupt-refs.ts';
import {fetchNewBase, type BaseNeeds, type NewBase} from './new-base.ts';
import {Rebase, type Outcome} from './rebase.ts';
import {conflictingFiles, refuseUnlessPlainRebase} from './resolution.ts';
import {clearStaleLock} from './stale-lock.ts';

type Order = ParsedInput<'agent.rebase'>;

interface Needs extends BaseNeeds {
  stateFolder: string;
  agents: AgentTable;
  checkouts: Checkouts;
  /** By checkout. Pruning takes the same turns. */
  turns: KeyedQueue;
}

export function rebaser(needs: Needs) {
  const {stateFolder, agents, checkouts, turns} = needs;

  async function carryOut(order: Order, agent: AgentRow, checkout: CheckoutRow, git: GuardedGit): Promise<Outcome> {
    const {gitFolder, commonFolder} = repositoryOf(checkout);
    const rebase = new Rebase(checkout, git, () => keepWork(checkout, git));
    rebase.repairs.push(
      ...(await clearStaleLock(checkout.folder, gitFolder)),
      ...(await dropCorruptRefs(commonFolder, git)),
    );

    let status: Outcome['status'];
    let {target} = checkout;
    if (order.continue || order.abort) {
      refuseUnlessPlainRebase(gitFolder, order.abort ? 'abort' : 'continue');
      await keepWork(checkout, git);
      const onto = readTail(join(gitFolder, 'rebase-merge/onto'), 1024)?.match(/^[\da-f]+/)?.[0] ?? 'HEAD';
      status = await (order.abort ? rebase.abort() : rebase.continue(onto));
    } else {
      await refuseIfUnfinished(gitFolder, git);
      const base = await fetchNewBase(agent, checkout, needs);
      rebase.repairs.push(...base.repairs);
      target = base.branch;
      await alignOrigin(checkout, git, base);
      const checkpoint = await keepWork(checkout, git);
      if (order.commit && (await uncommittedIn(checkout, checkpoint)).length > 0) {
        await commitCheckpoint(checkout, checkpoint, 'Work in progress');
      }
      status = await rebase.begin(base.tip);
      checkouts.noteRebase(checkout.id, base.tip);
    }
    const [head, files] = await Promise.all([git.run(['rev-parse', 'HEAD']), conflictingFiles(git)]);
    const place = {agent_id: agent.id, friend: checkout.friend, checkout: checkout.folder};
    return {status, ...place, target, head, files, repairs: rebase.repairs, warnings: rebase.warnings};
  }

  /** A checkpoint of a damaged repository holds its files and not its commits, which is too little to go on with. */
  async function keepWork(checkout: CheckoutRow, git: GuardedGit): Promise<string> {
    const {id} = checkout;
    const head = await git.run(['rev-parse', '--verify', 'HEAD']);
    await checkouts.keep(id, 'rebase');
    await inCanonical(checkout)
      .run(['cat-file', '-e', head])
      .catch(() => {
        throw new GitError("The checkout's commits could not be copied into a checkpoint");
      });
    return String(checkouts.get(id).last_checkpoint);
  }

  function intactCheckout({id, name}: AgentRow, checkoutId: string): CheckoutRow {
    checkouts.refuseIfPruned(checkoutId);
    const checkout = checkouts.get(checkoutId);
    if (isObserver(checkout)) throw readOnly('follows its target by itself', 'There is nothing to rebase.');
    if (!existsSync(checkout.folder)) {
      const remedy = checkout.friend ? 'refresh' : 'restore';
      throw new Refusal('checkout_missing', `${name} has no checkout`, {
        guidance: `It gets one when it starts, and \`caco agent ${remedy} ${id}\` rebuilds one that was deleted.`,
      });
    }
    // A link or a pointer could lead to the operator's own repository.
    const {gitFolder, commonFolder} = repositoryOf(checkout);
    const isOwn = [gitFolder, join(commonFolder, 'refs')].every((path) =>
      liesWithin(join(stateFolder, 'agents'), path),
    );
    const pointer = join(gitFolder, 'commondir');
    const isAsMade = gitFolder === commonFolder ? !existsSync(pointer) : readTail(pointer, 1024)?.trim() === '../..';
    if (isOwn && isAsMade) return checkout;
    throw new Refusal('checkout_busy', `The repository of ${name} is missing, or lies outside the agents' folder`, {
      guidance: 'Caco changes nothing there. Rebase it with git.',
    });
  }

  return async (id: string, order: Order): Promise<Outcome> => {
    if ([order.continue, order.abort, order.commit].filter(Boolean).length > 1) {
      const guidance = 'Give one of them.';
      throw new Refusal('invalid_request', '`continue`, `abort` and `commit` do not go together', {guidance});
    }
    const agent = agents.get(id);
    return turns.run(agent.checkout_id, async () => {
      const checkout = intactCheckout(agent, checkouts.idFor(agent, order.friend));
      const outcome = await inRepository(checkout, repositoryOf(checkout), (git) =>
        carryOut(order, agent, checkout, git),
      ).catch(asRefusal);
      await checkouts.refresh(checkout.id);
      const news = newsOf({...outcome, target: targetName({...checkout, target: outcome.target})});
      if (news) agents.tell(agent, 'agent.rebased', news);
      return outcome;
    });
  };
}

async function alignOrigin({canonical}: CheckoutRow, git: GuardedGit, {branch, tip}: NewBase): Promise<void> {
  const options = ['--quiet', '--no-tags', '--no-recurse-submodules', '--no-write-fetch-head', '--update-shallow'];
  await git.run(['fetch', ...options, '--', canonical, `+${tip}:refs/remotes/origin/${branch}`], {
    environment: {GIT_ALLOW_PROTOCOL: 'file'},
  });
}

async function refuseIfUnfinished(gitFolder: string, git: GuardedGit): Promise<void> {
  const operation = unfinishedOperation(gitFolder);
  if (!operation) return;
  throw new Refusal('checkout_busy', `A ${operation} is unfinished in the checkout`, {
    guidance: operation === 'rebase' ? 'Give `--continue` or `--abort`.' : 'Finish it or abort it with git.',
    files: await conflictingFiles(git),
  });
}

function asRefusal(error: unknown): never {
  if (!(error instanceof GitError)) throw error;
  throw new Refusal('rebase_failed', messageOf(error), {guidance: '`git fsck` in the checkout may say more.'});
}

function newsOf({status, target, files, repairs}: Outcome): string | undefined {
  if (status === 'up_to_date' && repairs.length === 0) return undefined;
  const what = {
    rebased: `was rebased onto ${target}`,
    up_to_date: `is up to date with ${target}`,
    conflict: `has conflicts in its rebase onto ${target}: ${someOf(files)}`,
    aborted: 'had its rebase aborted',
  }[status];
  return [what, ...repairs].join('; ');
}

import {existsSync} from 'node:fs';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {count} from '../../../../daemon-client/text.ts';
import {askGit, git, splitZ} from '../../../platform/git/git.ts';
import {unmergedInIndex} from '../../activity/unmerged.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import {inCheckout, nestedRepositories} from '../../checkouts/checkpoint.ts';
import {operationIn} from '../../checkouts/commit-work.ts';
import {projectOf} from '../../checkouts/friend-access.ts';
import {isObserver} from '../../checkouts/git-folders.ts';
import {unpushedSubmodules} from '../../checkouts/submodules.ts';
import {someOf} from '../overlap.ts';
import type {Policy} from '../policy.ts';

export function refuseIfDiscarded({id, name, state, intent}: AgentRow): void {
  if (state !== 'discarded' && intent !== 'discard') return;
  throw new Refusal('agent_invalid_state', `${name} is discarded`, {
    guidance: `\`caco agent restore ${id}\` brings it back.`,
  });
}

/** Refuses work that no commit would give as the agent means it. */
export async function refuseIfUnfinished({id, name}: AgentRow, checkout: CheckoutRow, uncommitted: readonly string[]) {
  const operation = operationIn(checkout);
  if (operation) {
    const isByCaco = operation === 'rebase' && !checkout.friend;
    const how = isByCaco ? ` (\`caco agent rebase ${id} --continue\`, or \`--abort\`)` : '';
    throw new Refusal('checkout_busy', `${name} is in the middle of a ${operation}`, {
      guidance: `Finish or abort the ${operation}${how}, then land again.`,
    });
  }
  const unmerged = uncommitted.length > 0 && existsSync(checkout.folder) ? await unmergedInIndex(checkout.folder) : [];
  if (unmerged.length > 0) {
    throw new Refusal('checkout_busy', `${name} has unresolved conflicts in ${someOf(unmerged)}`, {
      guidance: 'Resolve them and `git add` them, then land again.',
      files: unmerged,
    });
  }
  const nested = nestedRepositories(checkout);
  if (nested.length === 0) return;
  throw new Refusal(
    'nested_repository',
    `${name} has a repository of its own in ${someOf(nested)}, which would not land`,
    {
      guidance: 'Delete its .git folder to land its files, or put it in .gitignore to leave it out.',
      files: nested,
    },
  );
}

/** git knows of no conflict in a checkout that was rebuilt from a checkpoint, or once its files have been added. */
export async function refuseIfMarked({name}: AgentRow, {canonical}: CheckoutRow, checkpoint: string): Promise<void> {
  const [opening, closing] = ['^<<<<<<< ', '^>>>>>>> '];
  const inCanonical = ['--git-dir', canonical, '--literal-pathspecs'];
  const changed = ['diff-tree', '-r', '-z', '--name-only', '--pickaxe-regex', `-S${opening}`];
  const suspects = splitZ(await git([...inCanonical, ...changed, `${checkpoint}^`, checkpoint], {isolated: true}));
  if (suspects.length === 0) return;

  const search = ['grep', '-l', '-z', '-I', '--all-match', '-e', opening, '-e', closing, checkpoint];
  const found = await askGit([...inCanonical, ...search, '--', ...suspects], {isolated: true});
  const files = splitZ(found ?? '').map((hit) => hit.slice(`${checkpoint}:`.length));
  if (files.length === 0) return;
  throw new Refusal('checkout_busy', `${name} has conflict markers in ${someOf(files)}`, {
    guidance: 'Resolve them, then land again. If they are meant, commit them in its checkout.',
    files,
  });
}

export function refuseIfDirty({name}: AgentRow, files: readonly string[]): void {
  if (files.length === 0) return;
  throw new Refusal('checkout_dirty', `${name} has ${count(files.length, 'uncommitted file')}: ${someOf(files)}`, {
    guidance: 'Commit or remove them, or land again with --commit.',
    files,
  });
}

export async function refuseIfUnsafe(agent: AgentRow, checkout: CheckoutRow, head: string, policy: Policy) {
  const [name, project] = [agent.name, projectOf(agent, checkout)];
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
  const files = await unpushedSubmodules(checkout, head);
  if (files.length === 0) return;
  throw new Refusal('submodule_unpushed', `${name} has commits in ${someOf(files)} that no other repository has`, {
    guidance: 'Push them from the submodule, then land again.',
    files,
  });
}

/** What lands is HEAD, which the agent may have taken off its own branch. */
export async function leftBehind(checkout: CheckoutRow): Promise<string[]> {
  if (!existsSync(checkout.folder) || isObserver(checkout) || midway(checkout).length > 0) return [];
  const commits = Number(
    await askGit(['rev-list', '--count', `HEAD..refs/heads/${checkout.branch}`], inCheckout(checkout)),
  );
  return commits > 0
    ? [`It has switched branches, so ${count(commits, 'commit')} on its own branch will not land.`]
    : [];
}

/** What a plan says of a checkout, beyond its work. */
export function remarksOn(checkout: CheckoutRow): string[] {
  if (existsSync(checkout.folder)) return midway(checkout);
  return ['Its checkout was deleted, so this is its work as of its last checkpoint.'];
}

function midway(checkout: CheckoutRow): string[] {
  const operation = operationIn(checkout);
  return operation ? [`It is in the middle of a ${operation}, and cannot land until that is finished or aborted.`] : [];
}

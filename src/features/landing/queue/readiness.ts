import {existsSync} from 'node:fs';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {count} from '../../../../daemon-client/text.ts';
import {askGit} from '../../../platform/git/git.ts';
import {unmergedInIndex} from '../../activity/unmerged.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {CheckoutRow} from '../../checkouts/checkout-row.ts';
import {inCheckout, nestedRepositories} from '../../checkouts/checkpoint.ts';
import {unfinishedOperation} from '../../checkouts/commit-work.ts';
import {projectOf} from '../../checkouts/friend-access.ts';
import {isObserver, repositoryOf} from '../../checkouts/git-folders.ts';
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
export async function refuseIfUnfinished({name}: AgentRow, checkout: CheckoutRow, uncommitted: readonly string[]) {
  const operation = unfinishedOperation(repositoryOf(checkout).gitFolder);
  if (operation) {
    throw new Refusal('checkout_busy', `${name} is in the middle of a ${operation}`, {
      guidance: `Finish or abort the ${operation}, then land again.`,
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
  if (!existsSync(checkout.folder) || isObserver(checkout)) return [];
  const commits = Number(
    await askGit(['rev-list', '--count', `HEAD..refs/heads/${checkout.branch}`], inCheckout(checkout)),
  );
  return commits > 0
    ? [`It has switched branches, so ${count(commits, 'commit')} on its own branch will not land.`]
    : [];
}

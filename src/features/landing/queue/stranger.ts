import {existsSync} from 'node:fs';
import {askGit} from '../../../platform/git/git.ts';
import {projectOf} from '../../checkouts/friend-access.ts';
import {hasCommit} from '../../checkouts/local-repository.ts';
import {isUrl} from '../../checkouts/remotes.ts';
import {Rejection, type Delivery} from '../destination.ts';

/**
 * Another repository may have taken the path of the project's own, and a squash would land on any history.
 * The project's own still holds the commit that the work began from, even if that has been amended since.
 */
export async function rejectIfStranger({agent, checkout}: Delivery, head: string, onto: string): Promise<void> {
  const {remote, canonical, base_commit: start} = checkout;
  if (isUrl(remote) || !existsSync(remote) || (await hasCommit(remote, String(start)))) return;
  if (await askGit(['--git-dir', canonical, 'merge-base', head, onto])) return;
  throw new Rejection(
    'setup_failed',
    `${remote} has none of the history that the work began from. ` +
      `If the repository has moved, run \`caco project move ${projectOf(agent, checkout)} PATH\`. ` +
      `If its history was rewritten, run \`caco agent rebase ${agent.id}\``,
  );
}

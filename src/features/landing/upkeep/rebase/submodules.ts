import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {messageOf} from '../../../../../daemon-client/errors.ts';
import type {GuardedGit} from '../../../../platform/git/guarded-git.ts';
import type {CheckoutRow} from '../../../checkouts/checkout-row.ts';
import {liesInCheckout} from '../../../checkouts/git-folders.ts';
import {isUrl} from '../../../checkouts/remotes.ts';
import {withShape} from '../../../checkouts/shape.ts';
import {gitFolderAt, inRepository} from '../in-checkout.ts';

/**
 * git leaves each submodule's folder at its old commit, and the agent's next commit would then undo the target's move.
 * Resolves to a warning for each that could not follow.
 */
export async function followSubmodules(checkout: CheckoutRow, git: GuardedGit, onto: string): Promise<string[]> {
  const changes = await git.run(['diff-files', '-z', '--raw', '--ignore-submodules=dirty']);
  const warnings: string[] = [];
  for (const [, commit = '', path = ''] of changes.matchAll(/:160000 160000 (\w+) [^\0]+\0([^\0]+)\0/g)) {
    try {
      const before = await git.ask(['rev-parse', '--verify', `ORIG_HEAD:${path}`]);
      await move(checkout, path, {before, commit, source: await sourceOf(checkout, git, onto, path)});
    } catch (error) {
      const cause = messageOf(error).split('\n')[0];
      warnings.push(`The submodule ${path} is not at ${commit}, which the branch now records: ${cause}`);
    }
  }
  return warnings;
}

interface Move {
  before: string | undefined;
  commit: string;
  source: string | undefined;
}

async function move(checkout: CheckoutRow, path: string, {before, commit, source}: Move): Promise<void> {
  const workTree = join(checkout.folder, path);
  const gitFolder = gitFolderAt(join(workTree, '.git')) ?? '';
  if (![gitFolder, workTree].every((place) => liesInCheckout(checkout, place))) {
    throw new Error('it lies outside the checkout');
  }
  await inRepository(checkout, {gitFolder, workTree}, async (git) => {
    if ((await git.run(['rev-parse', 'HEAD'])) !== before) throw new Error('the agent has moved it');
    if (source && (await git.ask(['cat-file', '-e', commit])) === undefined) {
      // Under `refs/remotes`, so that pruning knows that the commit is somewhere else too.
      const refspec = `+${commit}:refs/remotes/caco/target`;
      await git.run(['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', '--', source, refspec], {
        isolated: false,
        config: withShape(checkout.canonical),
        environment: {GIT_ALLOW_PROTOCOL: process.env.GIT_ALLOW_PROTOCOL ?? 'file:git:http:https:ssh'},
      });
    }
    await git.run(['checkout', '--quiet', '--detach', '--no-overwrite-ignore', commit]);
  });
}

/** The operator's own copy, or else the address that the target gives. The checkout's own word is not taken. */
async function sourceOf({source_path: source}: CheckoutRow, git: GuardedGit, onto: string, path: string) {
  if (source && existsSync(join(source, path, '.git'))) return join(source, path);
  const config = ['config', `--blob=${onto}:.gitmodules`];
  const key = await git.ask([...config, '--name-only', '--fixed-value', '--get-regexp', String.raw`\.path$`, path]);
  const url = key && (await git.ask([...config, '--get', key.replace(/path$/, 'url')]));
  return url && isUrl(url) ? url : undefined;
}

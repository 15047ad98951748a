import {basename, dirname, join, relative} from 'node:path';
import {lookUp} from '../../../../platform/files/look-up.ts';
import {askGit, splitZ} from '../../../../platform/git/git.ts';
import type {GuardedGit} from '../../../../platform/git/guarded-git.ts';
import type {CheckoutRow} from '../../../checkouts/checkout-row.ts';
import {liesInCheckout, repositoryOf} from '../../../checkouts/git-folders.ts';
import {someOf} from '../../overlap.ts';
import {changedTrackedFiles, gitFolderAt, inRepository} from '../in-checkout.ts';
import {commitsBeyond, filesInEmptySubmodule, refsOf, workInProgress} from './repository-work.ts';

/** A `.git` below the top, ignored or not, or the HEAD of a repository that is bare or has lost its submodule's folder. */
export function isSignOfRepository(checkout: CheckoutRow, path: string): boolean {
  const {workTree: folder, commonFolder} = repositoryOf(checkout);
  const parent = dirname(path);
  if (basename(path) === '.git') return parent !== folder;
  if (basename(path) !== 'HEAD' || basename(parent) === '.git' || parent === commonFolder) return false;
  return ['objects', 'refs'].every((name) => lookUp(join(parent, name))?.isDirectory());
}

/** Says what only a submodule or a nested repository holds, if anything. No checkpoint has it. Throws if it cannot tell. */
export async function nestedWork(checkout: CheckoutRow, signs: readonly string[]): Promise<string | undefined> {
  const workTrees = new Map<string, string | undefined>();
  for (const sign of signs.filter((path) => basename(path) === 'HEAD')) {
    // A tracked one, such as a test's sample, is only files.
    const isTracked = await objectAt(checkout, checkout.last_checkpoint, relative(checkout.folder, sign));
    if (!isTracked) workTrees.set(dirname(sign), undefined);
  }
  for (const sign of signs.filter((path) => basename(path) === '.git')) {
    const gitFolder = gitFolderAt(sign);
    // Some tools leave an empty `.git` in their caches, to keep git out.
    if (gitFolder === undefined) continue;
    if (!liesInCheckout(checkout, gitFolder)) throw new Error(`${sign} leads out of the checkout`);
    if (workTrees.get(gitFolder)) throw new Error(`${sign} shares its repository with another folder`);
    workTrees.set(gitFolder, dirname(sign));
  }

  for (const [gitFolder, workTree] of workTrees) {
    const place = relative(checkout.folder, workTree ?? gitFolder);
    const work = await inRepository(checkout, {gitFolder, workTree: workTree ?? gitFolder}, async (git) => {
      const unsaved =
        (await workInProgress({gitFolder}, git)) ?? (workTree && (await unsavedFiles(gitFolder, workTree, git)));
      // The commit that a submodule was given need not be on any of its branches.
      return unsaved ?? ownCommits(git, await objectAt(checkout, checkout.base_commit, place));
    });
    if (work) return `in the repository ${place}, ${work}`;
  }
  return undefined;
}

async function unsavedFiles(gitFolder: string, workTree: string, git: GuardedGit): Promise<string | undefined> {
  const excludes = join(gitFolder, 'info/exclude');
  const rules = lookUp(excludes)?.isFile() ? [`--exclude-from=${excludes}`] : [];
  const untracked = splitZ(await git.run(['ls-files', '-z', '--others', '--exclude-standard', ...rules]));
  const paths = [...(await changedTrackedFiles(git)), ...untracked];
  return paths.length > 0 ? `it has uncommitted files: ${someOf(paths)}` : filesInEmptySubmodule(workTree, git);
}

async function ownCommits(git: GuardedGit, given: string | undefined): Promise<string | undefined> {
  const has = async (object: string) => (await git.ask(['rev-parse', '--verify', `${object}^{commit}`])) !== undefined;
  const hasHead = await has('HEAD');
  const refs = (await refsOf(git)).filter(({ref}) => hasHead || ref !== 'HEAD');
  const pushed = (await refsOf(git, 'refs/remotes')).map(({object}) => object);
  const commits = await commitsBeyond(git, refs, given && (await has(given)) ? [...pushed, given] : pushed);
  return commits && `it has not pushed ${commits}`;
}

function objectAt({canonical}: CheckoutRow, commit: string | null, path: string): Promise<string | undefined> {
  return askGit(['--git-dir', canonical, 'rev-parse', '--verify', `${commit}:${path}`]);
}

import {existsSync, lstatSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {count} from '../../../../../daemon-client/text.ts';
import {splitZ} from '../../../../platform/git/git.ts';
import type {GuardedGit} from '../../../../platform/git/guarded-git.ts';
import {privateRef, sideFile, type CheckoutRow} from '../../../checkouts/checkout-row.ts';
import {uncommittedIn} from '../../../checkouts/checkpoint.ts';
import {changedPaths} from '../../../checkouts/diff.ts';
import {hasOwnObjects, isObserver, repositoryOf} from '../../../checkouts/git-folders.ts';
import {includedFiles} from '../../../checkouts/included-files.ts';
import {someOf} from '../../overlap.ts';
import {inCanonical, inRepository} from '../in-checkout.ts';
import {commitsBeyond, filesInEmptySubmodule, refsOf, workInProgress, type Ref} from './repository-work.ts';

/**
 * Says what work of a checkout's own has not landed, if any. Its checkpoint must be fresh, and `landed` are the commits
 * whose history is safe. Throws if it cannot tell.
 */
export async function unlandedWork(checkout: CheckoutRow, landed: readonly string[]): Promise<string | undefined> {
  if (isObserver(checkout)) return undefined;
  const repository = repositoryOf(checkout);
  if (!existsSync(checkout.folder)) {
    if (existsSync(repository.commonFolder))
      return 'its worktree was deleted; `caco agent restore` shows what its repository has';
    return (await uncommittedWork(checkout)) ?? workInCheckpoints(checkout, landed);
  }

  return inRepository(checkout, repository, async (git) => {
    return (
      (await workInProgress(repository, git)) ??
      (await uncommittedWork(checkout)) ??
      (await stagedWork(git)) ??
      (await filesInEmptySubmodule(checkout.folder, git)) ??
      (await unlandedCommits(checkout, git, landed)) ??
      editedCopies(checkout)
    );
  });
}

async function uncommittedWork(checkout: CheckoutRow): Promise<string | undefined> {
  for (const checkpoint of new Set([checkout.last_checkpoint, checkout.restore_point])) {
    if (!checkpoint || (await isHandedOver(checkout, checkpoint))) continue;
    const paths = (await uncommittedIn(checkout, checkpoint)).map(({path}) => path);
    if (paths.length > 0) return `it has ${count(paths.length, 'uncommitted file')}: ${someOf(paths)}`;
  }
  return undefined;
}

/** A child's files are safe where its parent has them, since the parent's checkout is kept for them. */
async function isHandedOver({canonical, handed_over: handedOver}: CheckoutRow, checkpoint: string): Promise<boolean> {
  return handedOver !== null && (await changedPaths(canonical, handedOver, checkpoint)).length === 0;
}

/** A checkpoint holds the files, and the index may have another version of one. */
async function stagedWork(git: GuardedGit): Promise<string | undefined> {
  const paths = splitZ(await git.run(['diff-index', '--cached', '-z', '--name-only', 'HEAD', '--']));
  return paths.length > 0 ? `it has staged changes: ${someOf(paths)}` : undefined;
}

async function unlandedCommits(checkout: CheckoutRow, git: GuardedGit, landed: readonly string[]) {
  // A clone gets the tags of other branches too.
  const given = new Set((await refsOf(inCanonical(checkout), 'refs/tags')).map(({ref, object}) => `${ref} ${object}`));
  const own = (await refsOf(git)).filter(({ref, object}) => !given.has(`${ref} ${object}`));
  // A full clone may never have fetched what has landed.
  const environment = {GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(checkout.canonical, 'objects'))};
  const run: GuardedGit['run'] = (args, options) => git.run(args, {...options, environment});
  if (!hasOwnObjects(checkout)) return reasonFor(await commitsBeyond({run}, own, landed));

  // Its tags come from the remote itself, and may be newer than the canonical repository's.
  const [tags, others] = [own.filter(isTag), own.filter((ref) => !isTag(ref))];
  const onRemote = (await refsOf(git, 'refs/remotes')).map(({object}) => object);
  return reasonFor(
    (await commitsBeyond({run}, others, landed)) ?? (await commitsBeyond({run}, tags, [...landed, ...onRemote])),
  );
}

function isTag({ref}: Ref): boolean {
  return ref.startsWith('refs/tags/');
}

/** The folder was deleted, and `caco agent restore` would rebuild it from these. */
async function workInCheckpoints(checkout: CheckoutRow, landed: readonly string[]): Promise<string | undefined> {
  const git = inCanonical(checkout);
  if ((await refsOf(git, privateRef(checkout, 'submodules'))).length > 0) return 'it has commits in a submodule';
  const branches = (await refsOf(git, privateRef(checkout, 'heads'))).map(({ref, object}) => ({
    ref: ref.replace(privateRef(checkout, ''), 'refs/'),
    object,
  }));
  const head = {ref: 'HEAD', object: `${checkout.last_checkpoint}^`};
  return reasonFor(await commitsBeyond(git, [...branches, head], landed));
}

function reasonFor(commits: string | undefined): string | undefined {
  return commits && `it has not landed ${commits}`;
}

/** No checkpoint holds what `.worktreeinclude` copied, so an edit to such a file is nowhere else. */
function editedCopies(checkout: CheckoutRow): string | undefined {
  const look = (path: string) => lstatSync(path, {throwIfNoEntry: false});
  const copiedAt = look(sideFile(checkout, 'included'))?.mtimeMs ?? Infinity;
  const isEdited = (path: string) => {
    const [copy, original] = [join(checkout.folder, path), join(checkout.source_path ?? '', path)];
    const found = look(copy);
    if (!found?.isFile() || found.mtimeMs <= copiedAt) return false;
    return look(original)?.size !== found.size || !readFileSync(original).equals(readFileSync(copy));
  };
  const paths = [...includedFiles(checkout)].map((path) => Buffer.from(path, 'latin1').toString()).filter(isEdited);
  return paths.length > 0 ? `it has edited its copy of ${someOf(paths)}` : undefined;
}

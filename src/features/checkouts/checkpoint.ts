import {existsSync, realpathSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {readTail} from '../../platform/files/read-file.ts';
import {writeFile} from '../../platform/files/write-file.ts';
import {askGit, git, splitZ, type GitOptions} from '../../platform/git/git.ts';
import {CACO_AUTHOR} from './canonical.ts';
import {privateRef, sideFile, type CheckoutRow} from './checkout-row.ts';
import {changedPaths, type PathChange} from './diff.ts';
import {isObserver, repositoryOf} from './git-folders.ts';
import {includedFiles} from './included-files.ts';
import {lfsSettings} from './large-files.ts';
import {PLAIN_FETCH} from './plain-fetch.ts';
import {observersCheckpoint} from './shared-tree.ts';
import {followCone, mayBeSparse} from './sparse.ts';
import {keepSubmoduleCommits} from './submodules.ts';

const MAX_EXCLUDE_BYTES = 16 * 1024 * 1024;
const MASS_DELETION = 20;

/**
 * Commits the working tree, on top of the checkout's HEAD, in the canonical repository. It uses the daemon's own git
 * folder and index, so nothing that the agent configured is run and nothing in the checkout changes.
 *
 * Resolves to the last checkpoint if nothing has changed since.
 */
export async function takeCheckpoint(checkout: CheckoutRow): Promise<string> {
  if (isObserver(checkout)) return observersCheckpoint(checkout);
  const last = checkout.last_checkpoint;
  const [lastTree, lastHead] = last
    ? (await inCanonical(checkout, 'rev-parse', `${last}^{tree}`, `${last}^`)).split('\n')
    : [];

  const head = (await fetchHead(checkout, lastHead)) ?? lastHead ?? String(checkout.base_commit);
  const tree = await writeWorkingTree(checkout);
  if (last && tree === lastTree && head === lastHead) return last;

  await keepSubmoduleCommits(checkout, tree);
  return commitTree(checkout, tree, head);
}

/** The checkpoint of a checkout that is not on disk, had it made this commit of all its work. */
export async function checkpointAt(checkout: CheckoutRow, commit: string): Promise<string> {
  const branch = privateRef(checkout, `heads/${checkout.branch}`);
  // If HEAD had left the branch, the branch stays where it is.
  await askGit(['--git-dir', checkout.canonical, 'update-ref', branch, commit, `${commit}^`]);
  return commitTree(checkout, `${commit}^{tree}`, commit);
}

async function commitTree(checkout: CheckoutRow, tree: string, head: string): Promise<string> {
  const commit = await inCanonical(checkout, 'commit-tree', tree, '-p', head, '-m', 'Checkpoint');
  await inCanonical(checkout, 'update-ref', privateRef(checkout, 'latest'), commit);
  return commit;
}

function inCanonical({canonical}: CheckoutRow, ...args: string[]): Promise<string> {
  return git(['--git-dir', canonical, ...args], {isolated: true, config: CACO_AUTHOR});
}

/** A copy such as `.env` that the agent has committed is in no checkpoint, and has not been deleted for all that. */
export async function uncommittedIn(checkout: CheckoutRow, checkpoint: string): Promise<PathChange[]> {
  const copies = includedFiles(checkout);
  const changes = await changedPaths(checkout.canonical, `${checkpoint}^`, checkpoint);
  return changes.filter(({path}) => !copies.has(Buffer.from(path).toString('latin1')));
}

/** Where the agent last saw its target. */
export function fetchedTarget(checkout: CheckoutRow): Promise<string | undefined> {
  return askGit(['rev-parse', '--verify', `refs/remotes/origin/${checkout.target}`], inCheckout(checkout));
}

/** The repositories that the last checkpoint found in the working tree, and could not take in. */
export function nestedRepositories(checkout: CheckoutRow): string[] {
  return splitZ(readTail(sideFile(checkout, 'nested'), MAX_EXCLUDE_BYTES) ?? '');
}

/** Many files gone and nothing else done is more likely an accident than work. */
export function isMassDeletion(uncommitted: readonly PathChange[]): boolean {
  return uncommitted.length >= MASS_DELETION && uncommitted.every(({letter}) => letter === 'D');
}

/** Copies every branch of the checkout into the canonical repository, with its HEAD. */
export async function fetchBranches(checkout: CheckoutRow): Promise<boolean> {
  if (isObserver(checkout)) return false;
  const refspecs = [`+HEAD:${privateRef(checkout, 'head')}`, `+refs/heads/*:${privateRef(checkout, 'heads/*')}`];
  const fetch = [...PLAIN_FETCH, '--prune'];
  const source = repositoryOf(checkout).gitFolder;
  const fetched = await askGit(['--git-dir', checkout.canonical, ...fetch, '--', source, ...refspecs], {
    isolated: true,
    environment: {GIT_NO_LAZY_FETCH: '1'},
  });
  return fetched !== undefined;
}

/** Nothing, if the agent has broken its repository. Its files are still worth keeping. */
async function fetchHead(checkout: CheckoutRow, known: string | undefined): Promise<string | undefined> {
  const head = await askGit(['rev-parse', '--verify', 'HEAD'], inCheckout(checkout));
  if (head === undefined || head === (known ?? checkout.base_commit)) return head;
  if (!(await fetchBranches(checkout))) return undefined;
  return git(['--git-dir', checkout.canonical, 'rev-parse', privateRef(checkout, 'head')]);
}

/** `git add -A` would run a nested repository's filters, die on one with no commit, and miss force-added files. */
async function writeWorkingTree(checkout: CheckoutRow): Promise<string> {
  const index = sideFile(checkout, 'index');
  // Checkpoints of one checkout take turns, so a lock here was left by a daemon that was killed.
  rmSync(`${index}.lock`, {force: true});
  const own: GitOptions = {
    ...inCheckout(checkout),
    config: ['core.bare=false', ...lfsSettings()],
    environment: {GIT_DIR: checkout.canonical, GIT_WORK_TREE: checkout.folder, GIT_INDEX_FILE: index},
  };
  if (mayBeSparse(checkout)) await followCone(own, inCheckout(checkout));
  const excludes = `--exclude-from=${await writeExcludes(checkout)}`;
  const ignoredEntries = ['ls-files', '-z', '--cached', '--ignored', '--exclude-per-directory=.gitignore', excludes];
  const [changed, untracked, forced, ignored] = await Promise.all([
    git(['diff-files', '-z', '--name-status', '--ignore-submodules=dirty'], own),
    git(['ls-files', '-z', '--others', '--exclude-standard', excludes], own),
    askGit(ignoredEntries, inCheckout(checkout)),
    git(ignoredEntries, own),
  ]);
  const nested = splitZ(untracked).filter((path) => path.endsWith('/'));
  writeFile(sideFile(checkout, 'nested'), Buffer.from(nested.map((path) => `${path}\0`).join(''), 'latin1').toString());

  const hidden = includedFiles(checkout);
  const changes = [...changed.matchAll(/(.)\0([^\0]+)\0/g)].map(([, letter, path = '']) => ({letter, path}));
  const deleted = new Set(changes.filter(({letter}) => letter === 'D').map(({path}) => path));
  const paths = [...changes.map(({path}) => path), ...splitZ(untracked), ...splitZ(forced ?? '')].filter(
    (path) => !path.endsWith('/') && !hidden.has(path) && !deleted.has(path),
  );

  const updateIndex = async (flags: string[], list: readonly string[]) =>
    list.length > 0 && git(['update-index', ...flags, '-z', '--stdin'], {...own, input: `${list.join('\0')}\0`});
  // `--remove` dies on a file whose folder has become a link.
  await updateIndex(
    ['--force-remove'],
    [...deleted].filter((path) => !hidden.has(path)),
  );
  await updateIndex(['--add', '--remove', '--replace', '--ignore-skip-worktree-entries'], paths);

  // An earlier checkpoint took these in before they were ignored, and the agent does not track them.
  const tracked = new Set(splitZ(forced ?? ignored));
  await updateIndex(
    ['--force-remove'],
    splitZ(ignored).filter((path) => !tracked.has(path)),
  );
  return git(['write-tree'], own);
}

/** The ignore rules that lie outside the working tree, copied so that git never opens a FIFO in their place. */
async function writeExcludes(checkout: CheckoutRow): Promise<string> {
  const personal = await personalExcludesFile();
  const sources = [personal && realPath(personal), join(repositoryOf(checkout).commonFolder, 'info/exclude')];
  const rules = sources.map((source) => source && readTail(source, MAX_EXCLUDE_BYTES));
  writeFile(sideFile(checkout, 'exclude'), rules.join('\n'));
  return sideFile(checkout, 'exclude');
}

let askingForExcludes: Promise<string | undefined> | undefined;

/** Checkpoints that are taken at the same moment share one answer. */
function personalExcludesFile(): Promise<string | undefined> {
  const question = ['config', '--global', '--includes', '--path', '--get', 'core.excludesFile'];
  askingForExcludes ??= askGit(question).finally(() => (askingForExcludes = undefined));
  return askingForExcludes;
}

function realPath(path: string): string | undefined {
  return existsSync(path) ? realpathSync(path) : undefined;
}

export function inCheckout(checkout: CheckoutRow): GitOptions {
  const {gitFolder, workTree: folder} = repositoryOf(checkout);
  const environment = {GIT_DIR: gitFolder, GIT_WORK_TREE: folder};
  return {cwd: folder, isolated: true, encoding: 'latin1', environment};
}

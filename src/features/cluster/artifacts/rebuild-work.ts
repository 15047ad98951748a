import {mkdirSync, rmSync, statSync} from 'node:fs';
import {dirname} from 'node:path';
import {messageOf} from '../../../../daemon-client/errors.ts';
import {oneLine} from '../../../../daemon-client/text.ts';
import {askGit, git, type GitOptions} from '../../../platform/git/git.ts';
import {CACO_AUTHOR, targetRef} from '../../checkouts/canonical.ts';
import {privateRef, sideFile, type CheckoutRow} from '../../checkouts/checkout-row.ts';
import {landedWork} from '../../checkouts/diff-base.ts';
import type {Work} from '../../checkouts/foreign-work.ts';
import {pathOf, type Bundle} from './bundle.ts';

/**
 * Makes a checkpoint of a bundle's commits, with its patches on top as work that is not committed.
 * What cannot be used becomes a warning, since the logs of a worker that has died are worth having without it.
 */
export async function rebuildWork(checkout: CheckoutRow, bundle: Bundle): Promise<{work?: Work; warnings: string[]}> {
  const {git_bundle: commits, patches, tarballs, base_commit: named} = bundle.manifest;
  const warnings: string[] = [];
  const unusable = (name: string) => (error: unknown) =>
    void warnings.push(`${name} is kept, and is not in its diff: ${oneLine(messageOf(error))}`);
  const inCanonical = (...args: string[]) => ['--git-dir', checkout.canonical, ...args];

  const fetched = commits && (await fetchCommits(checkout, pathOf(bundle, commits)).catch(unusable(commits)));
  const start = named && (await askGit(inCanonical('rev-parse', '--verify', `${named}^{commit}`)));
  if (named && !start) warnings.push(`The project has no commit ${named}, which is the manifest's base_commit.`);
  const head = fetched ?? start ?? (await git(inCanonical('rev-parse', targetRef(checkout.target))));

  const index = sideFile(checkout, 'patch');
  const own: GitOptions = {isolated: true, config: CACO_AUTHOR, environment: {GIT_INDEX_FILE: index}, cwd: '/'};
  mkdirSync(dirname(index), {recursive: true});
  for (const stale of [index, `${index}.lock`]) rmSync(stale, {force: true});
  await git(inCanonical('read-tree', head), own);
  let applied = 0;
  for (const patch of patches.filter((name) => statSync(pathOf(bundle, name)).size > 0)) {
    const apply = inCanonical('apply', '--cached', '--', pathOf(bundle, patch));
    await git(apply, own).then(() => (applied += 1), unusable(patch));
  }
  const tree = await git(inCanonical('write-tree'), own);
  rmSync(index);

  if (!fetched && applied === 0) {
    if (tarballs.length > 0) warnings.push('Its work is only in a tarball, which is kept and not unpacked.');
    return {warnings};
  }
  const earlier = privateRef(checkout, 'foreign');
  const isRepeat = (await askGit(inCanonical('rev-parse', `${earlier}^{tree}`, `${earlier}^`))) === `${tree}\n${head}`;
  if (isRepeat && checkout.last_checkpoint) return {warnings};

  const checkpoint = await git(inCanonical('commit-tree', tree, '-p', head, '-m', 'Checkpoint'), own);
  const base = start ?? (await askGit(inCanonical('merge-base', head, targetRef(checkout.target)))) ?? head;
  return {work: {checkpoint, base_commit: base, upstream: null, landed: landedWork(checkout), branches: {}}, warnings};
}

/** Resolves to the git bundle's HEAD, or else to its first ref. */
async function fetchCommits(checkout: CheckoutRow, file: string): Promise<string> {
  const inCanonical = (...args: string[]) =>
    git(['--git-dir', checkout.canonical, ...args], {isolated: true, config: ['transfer.fsckObjects=true']});
  const refs = (await inCanonical('bundle', 'list-heads', file)).split('\n').map((line) => line.split(' ')[1]);
  const ref = privateRef(checkout, 'imported');
  const options = ['--quiet', '--no-tags', '--no-recurse-submodules', '--no-write-fetch-head'];
  await inCanonical('fetch', ...options, '--', file, `+${refs.includes('HEAD') ? 'HEAD' : refs[0]}:${ref}`);
  return inCanonical('rev-parse', `${ref}^{commit}`);
}

import {hash} from 'node:crypto';
import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {messageOf, Refusal} from '../../../daemon-client/errors.ts';
import {makeFolderWhole} from '../../platform/files/make-folder.ts';
import {askGit, git} from '../../platform/git/git.ts';
import {KeyedQueue} from '../../platform/process/keyed-queue.ts';
import type {ProjectRow} from './projects.ts';
import {recloneIfChanged} from './reclone.ts';
import {withShape} from './shape.ts';

/** Checkouts borrow the canonical repository's objects, so nothing may ever prune them. */
const NEVER_PRUNE = ['gc.auto=0', 'gc.pruneExpire=never', 'receive.autogc=false', 'maintenance.auto=false'];

export const CACO_AUTHOR = ['user.name=Caco', 'user.email=caco@localhost'];

const updates = new KeyedQueue();

/** A project that is given another remote gets another folder, so older checkouts keep their objects. */
export function canonicalFolder(stateFolder: string, project: string, remote: string): string {
  return join(stateFolder, 'projects', `${project}-${hash('sha256', remote).slice(0, 8)}.git`);
}

/** A repository that was only moved keeps its folder, so that all its agents share one queue and one radar. */
export function canonicalOf(stateFolder: string, {id, remote, first_remote: first}: ProjectRow): string {
  return canonicalFolder(stateFolder, id, first ?? remote);
}

/** Where the target branch was last seen. An agent that pushes to its origin moves the branch, but not this. */
export function targetRef(target: string): string {
  return `refs/caco/targets/${hash('sha256', target).slice(0, 16)}`;
}

/** Clones the remote if it must, and brings the target branch up to date. Resolves to its commit. */
export function updateCanonical(canonical: string, remote: string, target: string): Promise<string> {
  return updates.run(canonical, async () => {
    if (!existsSync(canonical)) await cloneCanonical(canonical, remote);
    await recloneIfChanged(canonical, remote).catch(unreachable);
    const branch = `refs/heads/${target}`;
    const refspecs = [`+${branch}:${branch}`, `+${branch}:${targetRef(target)}`];
    const options = ['--quiet', '--update-shallow', '--no-recurse-submodules'];
    const fetch = () => git(['--git-dir', canonical, 'fetch', ...options, '--', remote, ...refspecs]);
    await fetch().catch(async (error: unknown) =>
      (await makeRoomFor(canonical, branch)) ? fetch().catch(unreachable) : unreachable(error),
    );
    return git(['--git-dir', canonical, 'rev-parse', targetRef(target)]);
  });
}

export async function isAncestor(canonical: string, commit: string, of: string): Promise<boolean> {
  return (
    commit === of || (await askGit(['--git-dir', canonical, 'merge-base', '--is-ancestor', commit, of])) !== undefined
  );
}

/** git cannot hold both `lens` and `lens/polish`, so the remote has deleted the other since it was copied. Resolves to whether it had. */
async function makeRoomFor(canonical: string, branch: string): Promise<boolean> {
  const listing = await git(['--git-dir', canonical, 'for-each-ref', '--format=%(refname)', 'refs/heads']);
  const inTheWay = listing.split('\n').filter((ref) => ref.startsWith(`${branch}/`) || branch.startsWith(`${ref}/`));
  for (const ref of inTheWay) await git(['--git-dir', canonical, 'update-ref', '-d', ref]);
  return inTheWay.length > 0;
}

async function cloneCanonical(canonical: string, remote: string): Promise<void> {
  const settings = NEVER_PRUNE.flatMap((setting) => ['--config', setting]);
  await makeFolderWhole(canonical, async (draft) => {
    await git(['clone', '--bare', '--quiet', '--dissociate', '--template=', ...settings, '--', remote, draft], {
      config: withShape(canonical),
    });
  }).catch(unreachable);
}

/** The branch that was asked for, or else the remote's default branch. A project's `canonical` has its key. */
export async function remoteTarget(remote: string, base: string | undefined, canonical?: string): Promise<string> {
  const config = canonical === undefined ? [] : withShape(canonical);
  const ref = base === undefined ? 'HEAD' : `refs/heads/${base}`;
  const listing = await git(['ls-remote', '--symref', '--', remote, ref], {config}).catch(unreachable);
  if (base !== undefined) {
    if (listing.split('\n').some((line) => line.endsWith(`\t${ref}`))) return base;
    throw new Refusal('base_not_found', `The remote has no branch named ${base}`, {guidance: 'Push it first.'});
  }

  const branch = /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1];
  if (branch) return branch;
  throw new Refusal('repository_empty', 'The remote has no commits on its default branch', {
    guidance: 'Push a first commit, or name another branch with `--base BRANCH`.',
  });
}

/** As `remoteTarget`, from what was fetched before. */
export async function rememberedTarget(canonical: string, base: string | undefined): Promise<string | undefined> {
  const ask = (...args: string[]) => askGit(['--git-dir', canonical, ...args]);
  const branch = base ?? (await ask('symbolic-ref', 'HEAD'))?.replace(/^refs\/heads\//, '');
  return branch && (await ask('show-ref', '--verify', targetRef(branch))) ? branch : undefined;
}

export function unreachable(error: unknown): never {
  const folder = /'(\/.*)' does not appear to be a git repository/.exec(messageOf(error))?.[1];
  if (folder) {
    throw new Refusal('repository_unreachable', `There is no git repository at ${folder}`, {
      guidance: 'If it was moved, run `caco project move PROJECT PATH`. The work of its agents is safe meanwhile.',
    });
  }
  const gone = /couldn't find remote ref refs\/heads\/(.+)/.exec(messageOf(error))?.[1];
  throw new Refusal(
    'repository_unreachable',
    gone ? `The repository no longer has the branch ${gone}` : messageOf(error),
    {
      guidance: gone
        ? `An agent's target is fixed. Make the branch again, as with \`git branch ${gone} NEW_NAME\`.`
        : 'Check that `git ls-remote` can reach the repository without a prompt.',
    },
  );
}

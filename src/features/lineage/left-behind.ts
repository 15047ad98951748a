import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {Refusal} from '../../../daemon-client/errors.ts';
import {git, splitZ} from '../../platform/git/git.ts';
import type {AgentRow} from '../agents/rows.ts';
import type {CheckoutRow} from '../checkouts/checkout-row.ts';
import {nestedRepositories} from '../checkouts/checkpoint.ts';
import {operationIn} from '../checkouts/commit-work.ts';
import {isObserver, repositoryOf} from '../checkouts/git-folders.ts';
import {someOf} from '../landing/overlap.ts';
import {changedTrackedFiles, gitFolderAt, inRepository} from '../landing/upkeep/in-checkout.ts';
import {refsOf} from '../landing/upkeep/prune/repository-work.ts';

/** A warning, if the checkout has work that its last checkpoint could not take in, and so no successor gets. */
export async function leftBehind(checkout: CheckoutRow): Promise<string | undefined> {
  const places = await placesLeftBehind(checkout);
  return places.length > 0
    ? `Some work did not pass on: ${someOf(places)}. It is still in ${checkout.folder}.`
    : undefined;
}

export async function placesLeftBehind(checkout: CheckoutRow): Promise<string[]> {
  const places = nestedRepositories(checkout).map((path) => path.replace(/\/$/, ''));
  for (const path of await filledSubmodules(checkout)) {
    // In doubt, it has.
    if (await hasUncommittedFiles(checkout, join(checkout.folder, path)).catch(() => true)) places.push(path);
  }
  if (await hasStash(checkout)) places.push('the stash');
  return places;
}

/** A successor would get the conflict markers, and none of the commits that are still to be applied. */
export function refuseIfMidway({id, name}: AgentRow, checkout: CheckoutRow): void {
  const operation = hasRepository(checkout) && operationIn(checkout);
  if (!operation) return;
  throw new Refusal('checkout_busy', `${name} is in the middle of a ${operation}, which cannot pass on`, {
    guidance: `Finish or abort it first. \`caco agent fork ${id} --type TYPE\` lets another CLI do that in its checkout.`,
  });
}

function hasRepository(checkout: CheckoutRow): boolean {
  return !isObserver(checkout) && existsSync(checkout.folder);
}

async function hasStash(checkout: CheckoutRow): Promise<boolean> {
  if (!hasRepository(checkout)) return false;
  return (await inRepository(checkout, repositoryOf(checkout), (guarded) => refsOf(guarded, 'refs/stash'))).length > 0;
}

async function filledSubmodules({canonical, folder, last_checkpoint: checkpoint}: CheckoutRow): Promise<string[]> {
  if (!existsSync(join(folder, '.gitmodules'))) return [];
  const entries = splitZ(await git(['--git-dir', canonical, 'ls-tree', '-r', '-d', '-z', String(checkpoint)]));
  const paths = entries.flatMap((entry) => /^160000 \w+ \w+\t(.+)$/s.exec(entry)?.[1] ?? []);
  return paths.filter((path) => existsSync(join(folder, path, '.git')));
}

async function hasUncommittedFiles(checkout: CheckoutRow, workTree: string): Promise<boolean> {
  const gitFolder = gitFolderAt(join(workTree, '.git'));
  if (!gitFolder) return false;
  return inRepository(checkout, {gitFolder, workTree}, async (guarded) => {
    const untracked = await guarded.run(['ls-files', '-z', '--others', '--exclude-standard']);
    return untracked !== '' || (await changedTrackedFiles(guarded)).length > 0;
  });
}

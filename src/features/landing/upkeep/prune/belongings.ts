import {lstatSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {removeTree} from '../../../../platform/files/folder-tree.ts';
import {liesWithin} from '../../../../platform/files/lies-within.ts';
import {git} from '../../../../platform/git/git.ts';
import {agentFiles} from '../../../agents/agent-files.ts';
import type {AgentRow} from '../../../agents/rows.ts';
import {privateRef, type CheckoutRow} from '../../../checkouts/checkout-row.ts';
import {foldersOf} from '../../../checkouts/git-folders.ts';
import {sideFolder} from '../in-checkout.ts';

/** What pruning deletes, as far as it is still on disk. Records, logs and `result/` are not among it. */
export function belongings(stateFolder: string, checkout: CheckoutRow, owners: readonly AgentRow[]): string[] {
  const ownFiles = (checkout.friend ? [] : owners).flatMap((owner) => {
    const {folder, environment, wrapper, bootstrapped} = agentFiles(stateFolder, owner);
    return [environment, wrapper, bootstrapped, join(folder, 'runs')];
  });
  return [...ownFiles, ...foldersOf(checkout), sideFolder(checkout)].filter(isThere);
}

export function isBehindLink(stateFolder: string, path: string): boolean {
  return !liesWithin(stateFolder, dirname(path));
}

/** Every step can be repeated. The refs go first, so that a job that was cut short has files left to show it. */
export async function deleteBelongings(stateFolder: string, checkout: CheckoutRow, paths: readonly string[]) {
  const linked = paths.find((path) => isBehindLink(stateFolder, path));
  if (linked) throw new Error(`${linked} lies behind a link`);

  if (isThere(checkout.canonical)) {
    const inCanonical = ['--git-dir', checkout.canonical];
    const listing = ['for-each-ref', '--format=delete %(refname)', privateRef(checkout, '')];
    const deletions = await git([...inCanonical, ...listing], {encoding: 'latin1'});
    const input = `${deletions}\n`;
    if (deletions) await git([...inCanonical, 'update-ref', '--no-deref', '--stdin'], {input, encoding: 'latin1'});
  }
  for (const path of paths) await removeTree(path);
}

/** What cannot be looked at may be there. */
function isThere(path: string): boolean {
  try {
    return lstatSync(path, {throwIfNoEntry: false}) !== undefined;
  } catch {
    return true;
  }
}

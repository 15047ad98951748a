import {constants, existsSync} from 'node:fs';
import {appendFile, cp, mkdir, realpath} from 'node:fs/promises';
import {dirname, join} from 'node:path';
import {readTail} from '../../platform/files/read-file.ts';
import {writeFile} from '../../platform/files/write-file.ts';
import {git, splitZ} from '../../platform/git/git.ts';
import {sideFile, type CheckoutRow} from './checkout-row.ts';

const INCLUDE_FILE = '.worktreeinclude';
const MAX_LIST_BYTES = 64 * 1024 * 1024;

/** Copies the untracked files that `.worktreeinclude` names, such as `.env`. Resolves to their paths. */
export async function copyIncludedFiles(checkout: CheckoutRow, folder: string): Promise<string[]> {
  const source = checkout.source_path;
  if (!source || !existsSync(join(source, INCLUDE_FILE))) return [];

  const listing = await git(['ls-files', '-z', '--others', '--ignored', `--exclude-from=${INCLUDE_FILE}`], {
    cwd: source,
  });
  const root = await realpath(folder);
  const copied: string[] = [];
  for (const path of splitZ(listing).filter((name) => !name.endsWith('/'))) {
    const copy = join(root, path);
    // The target branch may track this file, or have a link where the operator has a folder.
    if (existsSync(copy) || !(await leadsWhereItSays(dirname(copy)))) continue;
    await cp(join(source, path), copy, {verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE});
    copied.push(path);
  }
  return copied;
}

/** Hides the copies from git in an agent's checkout, and from its checkpoints. */
export async function hideIncludedFiles(
  checkout: CheckoutRow,
  gitFolder: string,
  copied: readonly string[],
): Promise<void> {
  if (copied.length === 0) return;
  writeFile(sideFile(checkout, 'included'), copied.join('\0'));
  await excludeInCheckout(gitFolder, copied.map(exactPattern).join('\n'));
}

/** No checkpoint holds these, even if the agent adds them by force. They are spelled byte for byte, as `latin1`. */
export function includedFiles(checkout: CheckoutRow): Set<string> {
  const list = readTail(sideFile(checkout, 'included'), MAX_LIST_BYTES) ?? '';
  return new Set(Buffer.from(list).toString('latin1').split('\0'));
}

export async function excludeInCheckout(gitFolder: string, patterns: string): Promise<void> {
  await mkdir(join(gitFolder, 'info'), {recursive: true});
  await appendFile(join(gitFolder, 'info/exclude'), `\n${patterns}\n`);
}

async function leadsWhereItSays(folder: string): Promise<boolean> {
  return existsSync(folder) ? (await realpath(folder)) === folder : leadsWhereItSays(dirname(folder));
}

function exactPattern(path: string): string {
  return `/${path.replace(/[\\*?[ ]/g, '\\$&').replaceAll('\n', '?')}`;
}

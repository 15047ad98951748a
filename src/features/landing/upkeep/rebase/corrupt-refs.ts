import {readdirSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {liesWithin} from '../../../../platform/files/lies-within.ts';
import {readTail} from '../../../../platform/files/read-file.ts';
import type {GuardedGit} from '../../../../platform/git/guarded-git.ts';

/** A checkout's origin is Caco's own repository, so a fetch brings any of these back. A branch is never dropped. */
const REPLACEABLE = ['refs/remotes/origin', 'refs/tags'];
const WELL_FORMED = /^((?!0+\s*$)([\da-f]{40}|[\da-f]{64})(\s|$)|ref:\s*refs\/)/i;
const MOST_NAMED = 10;

/** Drops the tags and remote-tracking refs that lead nowhere, since one fails every fetch. Resolves to what it did. */
export async function dropCorruptRefs(gitFolder: string, git: Pick<GuardedGit, 'run'>): Promise<string[]> {
  // These go first: git cannot delete one, and each may hide a packed ref of the same name.
  const garbled = REPLACEABLE.flatMap((prefix) => garbledRefs(gitFolder, prefix));
  for (const ref of garbled) rmSync(join(gitFolder, ref));

  const listing = await git.run(['for-each-ref', '--format=%(refname)', ...REPLACEABLE]);
  const refs = listing.split('\n').filter(Boolean);
  const input = refs.map((ref) => `${ref}^{}\n`).join('');
  const answers = (await git.run(['cat-file', '--batch-check=%(objecttype)'], {input})).split('\n');
  const dangling = refs.filter((_, index) => answers[index]?.endsWith(' missing'));
  for (const ref of dangling) await git.run(['update-ref', '--no-deref', '-d', ref]);

  const dropped = [...new Set([...garbled, ...dangling])];
  const unnamed = dropped.length - MOST_NAMED;
  return [
    ...dropped.slice(0, MOST_NAMED).map((ref) => `dropped the corrupt ref ${ref}`),
    ...(unnamed > 0 ? [`dropped ${unnamed} more`] : []),
  ];
}

function garbledRefs(gitFolder: string, folder: string): string[] {
  if (!liesWithin(gitFolder, join(gitFolder, folder))) return [];
  return readdirSync(join(gitFolder, folder), {withFileTypes: true}).flatMap((entry) => {
    const ref = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return garbledRefs(gitFolder, ref);
    const text = ref.endsWith('.lock') ? undefined : readTail(join(gitFolder, ref), 4096);
    return text === undefined || WELL_FORMED.test(text) ? [] : [ref];
  });
}

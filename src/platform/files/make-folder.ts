import {mkdir, mkdtemp, readdir, rename, rm} from 'node:fs/promises';
import {basename, dirname, join} from 'node:path';

/** Fills a draft and renames it, so that the folder is either whole or absent, whenever the process is killed. */
export async function makeFolderWhole(folder: string, fill: (draft: string) => Promise<void>): Promise<void> {
  const parent = dirname(folder);
  const prefix = `${basename(folder)}.draft-`;
  await mkdir(parent, {recursive: true, mode: 0o700});

  const draft = await mkdtemp(join(parent, prefix));
  try {
    await fill(draft);
    await rename(draft, folder);
  } finally {
    // A killed daemon's git may still write into its own draft. What cannot go now harms nothing.
    const drafts = (await readdir(parent)).filter((name) => name.startsWith(prefix));
    await Promise.allSettled(drafts.map((name) => rm(join(parent, name), {recursive: true, force: true})));
  }
}

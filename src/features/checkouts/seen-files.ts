import {askGit} from '../../platform/git/git.ts';
import type {Store} from '../../platform/store/store.ts';
import type {CheckoutRow} from './checkout-row.ts';

/** The files that the operator has marked. A mark names the file's contents, so an edit undoes it. */
export class SeenFiles {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  of(checkoutId: string): Map<string, string> {
    const sql = 'SELECT path, version FROM seen_files WHERE checkout_id = ?';
    return new Map(
      this.#store.all<{path: string; version: string}>(sql, checkoutId).map((row) => [row.path, row.version]),
    );
  }

  mark(checkoutId: string, files: readonly {path: string; object: string}[]): void {
    this.#store.transaction(() => {
      for (const {path, object} of files) {
        this.#store.run('INSERT OR REPLACE INTO seen_files VALUES (?, ?, ?)', checkoutId, path, object);
      }
    });
  }

  unmark(checkoutId: string, files: readonly {path: string}[]): void {
    this.#store.transaction(() => {
      for (const {path} of files) {
        this.#store.run('DELETE FROM seen_files WHERE checkout_id = ? AND path = ?', checkoutId, path);
      }
    });
  }
}

/** The version of a file at a checkpoint, as a diff gives it. */
export async function versionAt({canonical}: CheckoutRow, checkpoint: string, path: string): Promise<string> {
  const object = await askGit(['--git-dir', canonical, 'rev-parse', '--verify', `${checkpoint}:${path}`]);
  return object ?? '0'.repeat(checkpoint.length);
}

import type {PathChange} from '../../checkouts/diff.ts';
import {foldersOf, meets} from '../overlap.ts';

/** The paths that one side has changed, arranged to say quickly whether git could find a conflict with another. */
export class Footprint {
  readonly paths: readonly string[];
  readonly #meets: (path: string) => boolean;
  /** Where it has added a file, and where it has taken one from. */
  readonly #filled: Set<string>;
  readonly #emptied: Set<string>;

  constructor(changes: readonly PathChange[]) {
    const foldersWith = (wanted: string) =>
      new Set(changes.filter(({letter}) => letter === wanted).flatMap(({path}) => ['', ...foldersOf(path)]));
    this.paths = changes.map(({path}) => path);
    this.#meets = meets(this.paths);
    this.#filled = foldersWith('A');
    this.#emptied = foldersWith('D');
  }

  overlaps(other: Footprint): boolean {
    const [fewer, more] = this.paths.length < other.paths.length ? [this, other] : [other, this];
    return fewer.paths.some(more.#meets) || this.#mayHaveMoved(other.#filled) || other.#mayHaveMoved(this.#filled);
  }

  /** A file that is added to a folder which the other side has renamed conflicts, though they share no path. */
  #mayHaveMoved(folders: ReadonlySet<string>): boolean {
    return this.#filled.size > 0 && [...this.#emptied].some((folder) => folder !== '' && folders.has(folder));
  }
}

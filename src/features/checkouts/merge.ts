import {join} from 'node:path';
import {writeFile} from '../../platform/files/write-file.ts';
import {askGit, git, type GitOptions} from '../../platform/git/git.ts';
import {CACO_AUTHOR} from './canonical.ts';

/** git moves a file that is in a folder's way aside, and adds the name of its side. */
const MOVED_ASIDE = /~[\da-f]{40,64}(_\d+)?$/;

export interface Merge {
  isClean: boolean;
  /** With conflict markers, unless it is clean. */
  tree: string;
  /** A conflict over a whole folder may name none. */
  files: string[];
}

/** Merges commits in a canonical repository, with no checkout and none of anybody's merge drivers. */
export class Merger {
  readonly #canonical: string;
  readonly #options: GitOptions;

  private constructor(canonical: string, options: GitOptions) {
    this.#canonical = canonical;
    this.#options = options;
  }

  /**
   * A bare repository has no `.gitattributes`, so that of `target` is lent to it for rules such as `merge=union`.
   * With `objects`, whatever the merges write goes into that folder.
   */
  static async open(canonical: string, target: string, objects?: string): Promise<Merger> {
    const config = [...CACO_AUTHOR];
    const rules = await git(['--git-dir', canonical, 'ls-tree', '--object-only', target, '.gitattributes']);
    const text = rules && (await askGit(['--git-dir', canonical, 'cat-file', 'blob', rules]));
    if (text) {
      const file = join(canonical, 'caco', 'attributes', rules);
      writeFile(file, text);
      config.push(`core.attributesFile=${file}`);
    }
    return new Merger(canonical, {
      isolated: true,
      config,
      ...(objects && {environment: {GIT_OBJECT_DIRECTORY: objects}}),
    });
  }

  /**
   * A commit with the files of `source` and `parent` as its one parent. Merged with a descendant of `parent`, it makes
   * `parent` the merge base, whatever squashes and rewrites lie between them.
   */
  graft(source: string, parent: string): Promise<string> {
    const args = ['commit-tree', `${source}^{tree}`, '-p', parent, '-m', 'Graft'];
    return git(['--git-dir', this.#canonical, ...args], this.#options);
  }

  /** Applies what `work` has changed since `base` to the files of `onto`. */
  async replay(work: string, base: string, onto: string): Promise<Merge> {
    const [merge] = await this.mergeAll([[base === onto ? onto : await this.graft(onto, base), work]]);
    if (!merge) throw new Error('git merge-tree gave no result');
    return merge;
  }

  /** As `replay`, and gives a merge commit of `one` and `other`, which is the same each time. */
  async join(one: string, base: string, other: string): Promise<string> {
    const inCanonical = ['--git-dir', this.#canonical];
    const {tree} = await this.replay(await this.graft(one, base), base, other);
    const date = `@${await git([...inCanonical, 'log', '--max-count=1', '--format=%ct', one, other], this.#options)} +0000`;
    const environment = {...this.#options.environment, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date};
    const args = ['commit-tree', tree, '-p', one, '-p', other, '-m', 'Join'];
    return git([...inCanonical, ...args], {...this.#options, environment});
  }

  /** One process for any number of pairs. */
  async mergeAll(pairs: readonly (readonly [string, string])[]): Promise<Merge[]> {
    if (pairs.length === 0) return [];
    const args = ['merge-tree', '--stdin', '--name-only', '--no-messages', '--allow-unrelated-histories'];
    const input = pairs.map((pair) => `${pair.join(' ')}\n`).join('');
    const output = await git(['--git-dir', this.#canonical, ...args], {...this.#options, input});
    return output
      .split('\0\0')
      .slice(0, -1)
      .map((result) => {
        const [status, tree = '', ...files] = result.split('\0');
        return {isClean: status === '1', tree, files: [...new Set(files.map((file) => file.replace(MOVED_ASIDE, '')))]};
      });
  }
}

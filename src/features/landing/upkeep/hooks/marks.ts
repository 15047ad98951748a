import type {HookEvent} from '../../../../../daemon-client/catalog/upkeep.ts';
import {git} from '../../../../platform/git/git.ts';
import type {Store} from '../../../../platform/store/store.ts';
import type {Line} from '../../target-watch.ts';

const TAGS = 'refs/tags/';

/** The commit of each of a repository's tags, by ref. */
export async function listTags({canonical, remote}: Line): Promise<Map<string, string>> {
  const listing = await git(['--git-dir', canonical, 'ls-remote', '--tags', '--', remote]);
  // An annotated tag is listed twice, and its commit comes second.
  const entries = [...listing.matchAll(/^(\w+)\t([^\n^]+)/gm)];
  return new Map(entries.map(([, commit = '', ref = '']) => [ref, commit]));
}

/** What hooks have already seen of each repository. A first sight is only noted, so nothing old fires them. */
export class Marks {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  noteTip({canonical, target}: Line, tip: string): HookEvent[] {
    const last = this.swap(canonical, `refs/heads/${target}`, tip);
    if (last === undefined || last === tip) return [];
    return [{event: 'checkout_updated', branch: target, commit_sha: tip, tag: null}];
  }

  /** A tag is new again once it has moved, or has been deleted and comes back. */
  noteTags({canonical, target}: Line, tags: ReadonlyMap<string, string>): HookEvent[] {
    const sql = `SELECT name, value FROM hook_marks WHERE canonical = ? AND name GLOB '${TAGS}?*'`;
    const rows = this.#store.all<{name: string; value: string}>(sql, canonical);
    const known = new Map(rows.map(({name, value}) => [name, value]));
    const fresh = [...tags].filter(([ref, commit]) => known.get(ref) !== commit);
    for (const [ref, commit] of fresh) this.swap(canonical, ref, commit);
    for (const ref of known.keys()) {
      if (!tags.has(ref)) this.#store.run('DELETE FROM hook_marks WHERE canonical = ? AND name = ?', canonical, ref);
    }

    const isFirstSight = this.swap(canonical, TAGS, 'listed') === undefined;
    return (isFirstSight ? [] : fresh).map(([ref, commit]) => {
      return {event: 'tag_pushed', branch: target, commit_sha: commit, tag: ref.slice(TAGS.length)};
    });
  }

  /** What happens while nobody watches is old by the time that somebody does. */
  forgetTags({canonical}: Line): void {
    this.#store.run(`DELETE FROM hook_marks WHERE canonical = ? AND name GLOB '${TAGS}*'`, canonical);
  }

  /** As `forgetTags`, for all the refs of the other repositories. */
  keepOnly(canonicals: readonly string[]): void {
    const others = 'canonical NOT IN (SELECT value FROM json_each(?))';
    this.#store.run(`DELETE FROM hook_marks WHERE ${others} AND name GLOB 'refs/*'`, JSON.stringify(canonicals));
  }

  /** Returns the value that the mark had. */
  swap(canonical: string, name: string, value: string): string | undefined {
    const sql = 'SELECT value FROM hook_marks WHERE canonical = ? AND name = ?';
    const last = this.#store.get<{value: string}>(sql, canonical, name)?.value;
    if (last !== value) this.#store.run('INSERT OR REPLACE INTO hook_marks VALUES (?, ?, ?)', canonical, name, value);
    return last;
  }
}

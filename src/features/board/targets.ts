import {askGit, git} from '../../platform/git/git.ts';
import {lookUp} from '../../platform/files/look-up.ts';
import {canonicalOf, rememberedTarget, targetRef} from '../checkouts/canonical.ts';
import type {ProjectRow} from '../checkouts/projects.ts';
import {findTarget, Target} from '../checkouts/target.ts';

/** A target at one commit. Its files cannot change, so git is asked for each only once. */
class FixedTarget extends Target {
  readonly #listings = new Map<string, Awaited<ReturnType<Target['list']>>>();
  #settings: Awaited<ReturnType<Target['settings']>> | undefined;

  override async list(...paths: string[]) {
    const key = paths.join('\0');
    const files = this.#listings.get(key) ?? (await super.list(...paths)).map(readOnce);
    this.#listings.set(key, files);
    return files;
  }

  override async settings() {
    return (this.#settings ??= await super.settings());
  }
}

function readOnce({path, read}: {path: string; read: () => Promise<string>}) {
  let text: string | undefined;
  return {path, read: async () => (text ??= await read())};
}

/** The branches that settings and profiles are read from, before every command and every turn. */
export class Targets {
  readonly #stateFolder: string;
  /** By repository and branch. */
  readonly #latest = new Map<string, {commit: string; target: Target}>();

  constructor(stateFolder: string) {
    this.#stateFolder = stateFolder;
  }

  /** A remote is fetched only if it never has been. */
  async of(project: ProjectRow, base?: string): Promise<Target> {
    const repository = project.path ?? canonicalOf(this.#stateFolder, project);
    const tip = await (project.path ? localTip : fetchedTip)(repository, base);
    // This fetches, or says what is wrong.
    if (!tip) return findTarget(this.#stateFolder, {project, folder: undefined}, base);

    const key = `${repository} ${tip.branch}`;
    const known = this.#latest.get(key);
    const target = known?.commit === tip.commit ? known.target : new FixedTarget(tip.branch, repository, tip.commit);
    this.#latest.set(key, {commit: tip.commit, target});
    return target;
  }
}

async function localTip(cwd: string, base: string | undefined) {
  const ref = base === undefined ? 'HEAD' : `refs/heads/${base}`;
  const answer = lookUp(cwd) && (await askGit(['rev-parse', ref, '--symbolic-full-name', ref, '--'], {cwd}));
  const [, commit, branch] = /^(\w+)\nrefs\/heads\/(.+)/.exec(answer ?? '') ?? [];
  return commit && branch ? {commit, branch} : undefined;
}

async function fetchedTip(canonical: string, base: string | undefined) {
  const branch = await rememberedTarget(canonical, base);
  return branch ? {branch, commit: await git(['--git-dir', canonical, 'rev-parse', targetRef(branch)])} : undefined;
}

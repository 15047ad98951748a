import {mkdir, mkdtemp, rm, symlink} from 'node:fs/promises';
import {join} from 'node:path';
import {askGit, git, splitZ, type GitOptions} from './git.ts';

/** What holds a repository's history. Its config, hooks, attributes and recorded resolutions are left behind. */
const HISTORY = ['objects', 'refs', 'packed-refs', 'reftable', 'logs', 'shallow'];

/** The settings that are taken over. They describe files and people, and none can name a program. */
const HARMLESS =
  '^(user\\.(name|email)|merge\\.conflictstyle|index\\.sparse|' +
  'core\\.(filemode|symlinks|ignorecase|precomposeunicode|autocrlf|eol|sparsecheckout|sparsecheckoutcone))$';
/** git reads these only from a repository's own file. */
const FORMAT = '^(core\\.repositoryformatversion|extensions\\.(objectformat|refstorage))$';

/** git would wait for ever on a config that includes a FIFO. */
const CONFIG_DEADLINE_MS = 10_000;

export interface Repository {
  gitFolder: string;
  /** Where a linked worktree has its history. */
  commonFolder?: string;
  workTree: string;
}

export interface GuardedGit {
  run: typeof git;
  ask: typeof askGit;
}

interface Guard {
  /** A folder of the daemon's own, for the stand-in. */
  scratch: string;
  /** `key=value` settings, over which the repository's harmless ones win. */
  config: readonly string[];
}

/**
 * Lets git work in a repository whose config is not to be trusted. git takes config and hooks from the "common"
 * folder, so it is given a stand-in for that, which links only to the history. No driver exists then, whatever its name.
 *
 * A submodule has a config of its own, so no command may look into one: `add`, `stash` and a plain `status` all do.
 */
export async function withGuardedGit<Result>(
  {gitFolder, commonFolder = gitFolder, workTree}: Repository,
  {scratch, config}: Guard,
  work: (guarded: GuardedGit) => Promise<Result>,
): Promise<Result> {
  await mkdir(scratch, {recursive: true});
  const standIn = await mkdtemp(join(scratch, 'git-'));
  try {
    for (const name of HISTORY) await symlink(join(commonFolder, name), join(standIn, name));
    for (const [key, value] of await settingsOf(gitFolder, FORMAT)) {
      await git(['config', '--file', join(standIn, 'config'), '--', key, value]);
    }
    const own = (await settingsOf(gitFolder, HARMLESS)).map(([key, value]) => `${key}=${value}`);
    const guard = (options: GitOptions = {}): GitOptions => ({
      cwd: workTree,
      isolated: true,
      ...options,
      config: [...config, ...own, 'diff.ignoreSubmodules=dirty', 'commit.status=false', ...(options.config ?? [])],
      environment: {
        ...{GIT_DIR: gitFolder, GIT_WORK_TREE: workTree, GIT_COMMON_DIR: standIn},
        // A merge reads a submodule's objects, and would fetch a missing one as that submodule's config says.
        ...{GIT_ALLOW_PROTOCOL: 'none', GIT_EDITOR: ':', GIT_LITERAL_PATHSPECS: '1'},
        ...options.environment,
      },
    });
    return await work({
      run: (args, options) => git(args, guard(options)),
      ask: (args, options) => askGit(args, guard(options)),
    });
  } finally {
    await rm(standIn, {recursive: true, force: true});
  }
}

async function settingsOf(gitFolder: string, pattern: string): Promise<[key: string, value: string][]> {
  const signal = AbortSignal.timeout(CONFIG_DEADLINE_MS);
  const listing = await askGit(['--git-dir', gitFolder, 'config', '-z', '--get-regexp', pattern], {signal});
  return splitZ(listing ?? '').map((entry) => {
    const [key = '', value = 'true'] = entry.split('\n');
    return [key, value];
  });
}

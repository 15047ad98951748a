import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {Refusal} from '../../../../../daemon-client/errors.ts';
import {readFrom} from '../../../../platform/files/read-file.ts';
import {splitZ} from '../../../../platform/git/git.ts';
import type {GuardedGit} from '../../../../platform/git/guarded-git.ts';
import {someOf} from '../../overlap.ts';

/** With one of these in its folder, a rebase would start a merge strategy, a signer or `git stash`. */
const OPTIONS_WITH_PROGRAMS = ['strategy', 'gpg_sign_opt', 'autostash'];
const PLAIN_STEP = /^\s*(#|$|(pick|p|drop|d|noop)(\s|$))/;
const MAX_STEPS_BYTES = 16 * 1024 * 1024;
const MARKER = '^(<{7,}|>{7,})( |$)';

/** The agent may have begun the rebase itself, with steps such as `exec` that the daemon must not take. */
export function refuseUnlessPlainRebase(gitFolder: string, order: 'continue' | 'abort'): void {
  const state = join(gitFolder, 'rebase-merge');
  if (!existsSync(state) && !existsSync(join(gitFolder, 'rebase-apply'))) {
    throw new Refusal('rebase_failed', `There is no rebase to ${order}`, {guidance: '`caco agent rebase` begins one.'});
  }
  const steps = readFrom(join(state, 'git-rebase-todo'), 0, MAX_STEPS_BYTES);
  const hasPlainSteps = steps?.bytes.length === steps?.size && steps?.bytes.toString().split('\n').every(isPlainStep);
  const hasOptions = OPTIONS_WITH_PROGRAMS.some((name) => existsSync(join(state, name)));
  if (existsSync(state) && !hasOptions && (hasPlainSteps || order === 'abort')) return;
  throw new Refusal('rebase_failed', 'This rebase was begun with options or steps that Caco does not run', {
    guidance: `Run \`git rebase --${order}\` in the checkout.`,
  });
}

function isPlainStep(line: string): boolean {
  return PLAIN_STEP.test(line);
}

export async function conflictingFiles(git: GuardedGit, encoding?: 'latin1'): Promise<string[]> {
  const entries = splitZ(await git.run(['ls-files', '--unmerged', '-z'], encoding && {encoding}));
  return [...new Set(entries.map((entry) => entry.replace(/^[^\t]*\t/, '')))];
}

/** A file may have such lines by right, as a test's sample does. Then one side of the conflict has as many. */
export async function refuseMarkers(git: GuardedGit): Promise<void> {
  const now = await countMarkers(git);
  if (now.size === 0) return;
  const sides = await Promise.all(['HEAD', 'REBASE_HEAD'].map((side) => countMarkers(git, side, [...now.keys()])));
  const files = [...now].filter(([path, lines]) => sides.every((side) => lines > (side.get(path) ?? 0)));
  if (files.length === 0) return;
  const paths = files.map(([path]) => path);
  throw new Refusal('rebase_failed', `Conflict markers remain in ${someOf(paths)}`, {
    guidance: 'Resolve them, then give `--continue` again.',
    files: paths,
  });
}

async function countMarkers(git: GuardedGit, commit?: string, paths: string[] = []): Promise<Map<string, number>> {
  const listing = await git.ask([
    'grep',
    '-z',
    '-c',
    '-I',
    '-E',
    '-e',
    MARKER,
    ...(commit ? [commit] : []),
    '--',
    ...paths,
  ]);
  const counts = [...(listing ?? '').matchAll(/([^\0]+)\0(\d+)\n?/g)];
  return new Map(counts.map(([, path = '', lines]) => [path.slice(commit ? commit.length + 1 : 0), Number(lines)]));
}

/** Commits the tracked files as they are. git's own way there, through an editor, drops lines that begin with `#`. */
export async function commitResolution(git: GuardedGit): Promise<void> {
  const encoding = 'latin1';
  // A rebase leaves a submodule's folder at its old commit, which is no change of the agent's.
  const edited = await git.run(['diff-files', '-z', '--name-only', '--ignore-submodules=all'], {encoding});
  const paths = new Set([...splitZ(edited), ...(await conflictingFiles(git, encoding))]);
  const input = [...paths].map((path) => `${path}\0`).join('');
  await git.run(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {input, encoding});

  if ((await git.run(['write-tree'])) === (await git.run(['rev-parse', 'HEAD^{tree}']))) return;
  const asItIs = ['--allow-empty', '--allow-empty-message', '--cleanup=verbatim', '--reuse-message=REBASE_HEAD'];
  await git.run(['commit', '--quiet', ...asItIs]);
}

import {mkdirSync, realpathSync} from 'node:fs';
import {dirname} from 'node:path';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {lookUp} from '../../../platform/files/look-up.ts';
import {askGit, git} from '../../../platform/git/git.ts';
import {canonicalOf, targetRef, updateCanonical} from '../../checkouts/canonical.ts';
import {privateRef, sideFile, type CheckoutRow} from '../../checkouts/checkout-row.ts';
import {fetchBranches} from '../../checkouts/checkpoint.ts';
import {chooseProject} from '../../checkouts/project-choice.ts';
import type {Projects} from '../../checkouts/projects.ts';
import {findTarget} from '../../checkouts/target.ts';

interface Needs {
  stateFolder: string;
  projects: Projects;
}

const A_PANE = {subject: 'The pane', guidance: 'Register a pane that works in one.'};

/** The top of the working tree that a pane, or a guest, is in. */
export async function workingTreeOf(
  folder: string | undefined,
  stateFolder: string,
  {subject, guidance} = A_PANE,
): Promise<string> {
  const isThere = folder !== undefined && lookUp(folder)?.isDirectory();
  const top = isThere ? await askGit(['rev-parse', '--show-toplevel'], {cwd: folder}) : undefined;
  if (!top) {
    throw new Refusal('not_a_repository', `${subject} is in ${folder ?? 'a folder'}, which is not a git checkout`, {
      guidance,
    });
  }
  if (!realpathSync(top).startsWith(`${stateFolder}/`)) return realpathSync(top);
  throw new Refusal('invalid_request', `${subject} is in one of Caco's own checkouts`, {
    guidance: 'That checkout has its agent already. `caco agent list` shows it.',
  });
}

/** Readies the canonical repository to take checkpoints of the operator's folder, in which it writes nothing. */
export async function borrowCheckout(
  id: string,
  folder: string,
  base: string | undefined,
  {stateFolder, projects}: Needs,
) {
  const {project} = await chooseProject(projects, {cwd: folder});
  // A linked worktree works towards the branch of the project's own folder, and not towards itself.
  const {branch: target} = await findTarget(stateFolder, {project, folder: undefined}, base);
  const canonical = canonicalOf(stateFolder, project);
  await updateCanonical(canonical, project.remote, target);

  const branch = await askGit(['symbolic-ref', '--quiet', '--short', 'HEAD'], {cwd: folder});
  const start = await git(['--git-dir', canonical, 'rev-parse', targetRef(target)]);
  const plan = {id, type: 'borrowed', folder, canonical, branch: branch ?? 'HEAD', target, base_commit: start} as const;
  return {project, plan};
}

/** From an empty index, the first checkpoint would take each submodule for deleted. */
export async function seedIndex(checkout: CheckoutRow): Promise<void> {
  const index = sideFile(checkout, 'index');
  mkdirSync(dirname(index), {recursive: true});
  const head = (await fetchBranches(checkout)) ? privateRef(checkout, 'head') : '--empty';
  await git(['--git-dir', checkout.canonical, 'read-tree', head], {
    isolated: true,
    environment: {GIT_INDEX_FILE: index},
  });
}

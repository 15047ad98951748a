import {Refusal} from '../../../daemon-client/errors.ts';
import {askGit} from '../../platform/git/git.ts';
import type {Session} from '../session.ts';

export interface ProjectHere {
  name: string;
  trusted: boolean;
  /** The operator's working folder, which may be a linked worktree. A project that is known only by its URL has none. */
  folder: string | undefined;
}

/** The project that a command means, by the daemon's own rules. */
export async function projectHere(
  {project, cwd}: {project?: string | undefined; cwd?: string | undefined},
  {client}: Session,
): Promise<ProjectHere> {
  const {project: name} = await client.call('bd.status', {project, cwd});
  const known = (await client.call('project.list', {})).find((each) => each.name === name);
  const top = cwd && project === undefined ? await askGit(['rev-parse', '--show-toplevel'], {cwd}) : undefined;
  return {name, trusted: known?.trusted ?? false, folder: top ?? known?.path ?? undefined};
}

export function folderOf({name, folder}: ProjectHere): string {
  if (folder) return folder;
  throw new Refusal('project_required', `${name} has no working folder on this machine`, {
    guidance: 'Run this in a clone of it, without --project.',
  });
}

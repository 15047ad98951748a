import {resolve} from 'node:path';
import type {ParsedInput} from '../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../daemon-client/errors.ts';
import {remoteTarget} from './canonical.ts';
import {findRepository} from './local-repository.ts';
import type {ProjectRow, Projects} from './projects.ts';
import {isUrl, sameRemote} from './remotes.ts';

export interface ProjectChoice {
  /** Not stored yet, if this is the first use of the current folder's repository. */
  project: ProjectRow;
  /** The current folder, if it lies in that project's own repository. It may be a linked worktree. */
  folder: string | undefined;
}

/** The project that was named, else the repository of the current folder, else the only project. */
export async function chooseProject(
  projects: Projects,
  {project: name, cwd}: {project?: string | undefined; cwd?: string | undefined},
): Promise<ProjectChoice> {
  const here = cwd === undefined ? undefined : await findRepository(cwd);
  const ofHere = here && (projects.ofRepository(here) ?? projects.draft(here.root, here.bare ? null : here.root));
  const all = projects.all();

  let project = ofHere ?? (all.length === 1 ? all[0] : undefined);
  if (name !== undefined && name !== project?.id) project = projects.get(name);
  if (project) return {project, folder: here && project.path === here.root ? cwd : undefined};

  const names = all.map(({id}) => id).join(', ');
  throw new Refusal('project_required', 'This folder is not in a git repository', {
    guidance: names
      ? `Name a project with --project: ${names}.`
      : 'Run Caco in a repository, or add one with `caco project add URL_OR_PATH`.',
  });
}

export async function addProject(projects: Projects, input: ParsedInput<'project.add'>): Promise<ProjectRow> {
  const {remote, path} = await locate(input.repository, input.cwd);
  const known = projects.all().find((one) => sameRemote(one.remote, remote) && (input.name ?? one.id) === one.id);
  const draft = projects.draft(remote, path);
  const project = known ?? projects.register({...draft, id: input.name ?? draft.id});
  return input.trust ? projects.setTrust(project.id, true) : project;
}

/** A first spawn that is refused for want of trust registers nothing, so the project may be new here too. */
export async function trustProject(projects: Projects, input: ParsedInput<'project.trust'>): Promise<ProjectRow> {
  const {project} = await chooseProject(projects, input);
  return projects.setTrust(projects.register(project).id, !input.revoke);
}

async function locate(repository: string, cwd: string | undefined): Promise<Pick<ProjectRow, 'remote' | 'path'>> {
  if (isUrl(repository)) {
    await remoteTarget(repository, undefined);
    return {remote: repository, path: null};
  }
  return locateFolder(repository, cwd);
}

export async function locateFolder(path: string, cwd = '/'): Promise<Pick<ProjectRow, 'remote' | 'path'>> {
  const folder = resolve(cwd, path);
  const found = await findRepository(folder);
  if (found) return {remote: found.root, path: found.bare ? null : found.root};
  throw new Refusal('not_a_repository', `${folder} is not a git repository`, {
    guidance: 'Check the path, or run `git init` there and make a first commit.',
  });
}

import {existsSync} from 'node:fs';
import type {ParsedInput} from '../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../daemon-client/errors.ts';
import {git} from '../../platform/git/git.ts';
import type {Store} from '../../platform/store/store.ts';
import {canonicalOf} from './canonical.ts';
import type {Checkouts} from './checkouts.ts';
import {hasCommit} from './local-repository.ts';
import {locateFolder} from './project-choice.ts';
import type {ProjectRow, Projects} from './projects.ts';
import {isUrl} from './remotes.ts';

const STARTS_OF_WORK = 'SELECT DISTINCT base_commit AS start FROM checkouts WHERE canonical = ? AND start IS NOT NULL';
const MOVE_CHECKOUTS = 'UPDATE checkouts SET remote = ?2, source_path = ?3 WHERE canonical = ?1 RETURNING id';
const MOVE_PULL_HOMES = `UPDATE checkouts SET pull_request = json_set(pull_request, '$.home.remote', ?2)
  WHERE pull_request ->> '$.home.canonical' = ?1`;

interface Needs {
  stateFolder: string;
  store: Store;
  projects: Projects;
  checkouts: Checkouts;
}

/** Points a project, and the checkouts of its agents, at the new folder of its repository. */
export async function moveProject(needs: Needs, input: ParsedInput<'project.move'>): Promise<ProjectRow> {
  const {stateFolder, store, projects, checkouts} = needs;
  const project = projects.get(input.project);
  refuseUnlessLocal(project);
  const place = await locateFolder(input.path, input.cwd);
  if (place.remote === project.remote) return project;
  unusedProjectAt(projects, place.remote);

  const canonical = canonicalOf(stateFolder, project);
  if (existsSync(canonical)) {
    await refuseIfUnrelated(store, project, canonical, place.remote);
    await git(['--git-dir', canonical, 'config', 'remote.origin.url', place.remote]);
  }
  const moved = store.transaction(() => {
    const stray = unusedProjectAt(projects, place.remote);
    if (stray) projects.remove(stray.id);
    projects.move(projects.get(project.id), place);
    store.run(MOVE_PULL_HOMES, canonical, place.remote);
    return store.all<{id: string}>(MOVE_CHECKOUTS, canonical, place.remote, place.path);
  });
  for (const {id} of moved) checkouts.emit('changed', id);
  return projects.get(project.id);
}

function refuseUnlessLocal({id, remote, source}: ProjectRow): void {
  if (source === 'registered' && !isUrl(remote)) return;
  throw new Refusal('invalid_request', `${id} was not added as a folder of this machine`, {
    guidance: "Only such a project can be moved. Another's `remote` is set in config.yaml.",
  });
}

/** Any command that is run in the new folder registers it. That project gives way, unless it has been put to use. */
function unusedProjectAt(projects: Projects, remote: string): ProjectRow | undefined {
  const other = projects.all().find((project) => project.remote === remote);
  if (!other || !projects.isUsed(other.id)) return other;
  throw new Refusal('project_exists', `${remote} is the project ${other.id}, which has agents, beads or settings`, {
    guidance: `If that came about by mistake, run \`caco project remove ${other.id}\` first.`,
  });
}

/** Work would land there, and the project's trust would pass to it. */
async function refuseIfUnrelated(store: Store, {id}: ProjectRow, canonical: string, remote: string): Promise<void> {
  // The targets alone may by now be those of another repository, which has taken the old path.
  const starts = store.all<{start: string}>(STARTS_OF_WORK, canonical).map(({start}) => `${start}\n`);
  const search = ['rev-list', '--max-parents=0', '--ignore-missing', '--glob=refs/caco/targets', '--stdin'];
  const roots = await git(['--git-dir', canonical, ...search], {input: starts.join('')});
  if (!roots) return;
  for (const root of roots.split('\n')) if (await hasCommit(remote, root)) return;
  throw new Refusal('invalid_request', `${remote} has none of the history of ${id}`, {
    guidance: 'Check the path. `caco project add` makes another repository a project of its own.',
  });
}

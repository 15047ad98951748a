import {existsSync} from 'node:fs';
import type {ParsedInput} from '../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../daemon-client/errors.ts';
import {askGit, git} from '../../platform/git/git.ts';
import type {Store} from '../../platform/store/store.ts';
import {canonicalOf} from './canonical.ts';
import type {Checkouts} from './checkouts.ts';
import {locateFolder} from './project-choice.ts';
import type {ProjectRow, Projects} from './projects.ts';
import {isUrl} from './remotes.ts';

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
  refuseIfTaken(projects, place.remote);

  const canonical = canonicalOf(stateFolder, project);
  if (existsSync(canonical)) {
    await refuseIfUnrelated(project, canonical, place.remote);
    await git(['--git-dir', canonical, 'config', 'remote.origin.url', place.remote]);
  }
  const moved = store.transaction(() => {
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

/** Any command that is run in the new folder registers it. */
function refuseIfTaken(projects: Projects, remote: string): void {
  const other = projects.all().find((project) => project.remote === remote);
  if (!other) return;
  throw new Refusal('project_exists', `${remote} is the project ${other.id}`, {
    guidance: `If that came about by mistake, run \`caco project remove ${other.id}\` first.`,
  });
}

/** Work would land there, and the project's trust would pass to it. */
async function refuseIfUnrelated({id}: ProjectRow, canonical: string, remote: string): Promise<void> {
  const roots = await git(['--git-dir', canonical, 'rev-list', '--max-parents=0', '--glob=refs/caco/targets']);
  if (!roots) return;
  for (const root of roots.split('\n')) {
    if ((await askGit(['cat-file', '-e', root], {cwd: remote})) !== undefined) return;
  }
  throw new Refusal('invalid_request', `${remote} has none of the history of ${id}`, {
    guidance: 'Check the path. `caco project add` makes another repository a project of its own.',
  });
}

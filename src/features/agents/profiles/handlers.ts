import {homedir} from 'node:os';
import {resolve} from 'node:path';
import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {isRefusal, Refusal} from '../../../../daemon-client/errors.ts';
import {chooseProject} from '../../checkouts/project-choice.ts';
import type {Projects} from '../../checkouts/projects.ts';
import {findTarget} from '../../checkouts/target.ts';
import type {Handlers} from '../../feature.ts';
import type {Directory} from '../directory.ts';
import {entryOf, recordOf} from './inspect.ts';
import {stackOf} from './layers.ts';
import type {Refresher} from './refresh.ts';
import {findProfiles, winnerOf, type ProfileSource} from './sources.ts';

type Places = Omit<ParsedInput<'profile.list'>, 'all'>;

interface Needs {
  stateFolder: string;
  projects: Projects;
  directory: Directory;
  refresher: Refresher;
}

export function profileHandlers({stateFolder, projects, directory, refresher}: Needs): Handlers {
  /** Outside a repository, or in one with no commit, there are still the other profiles. */
  async function look(places: Places) {
    const unlessNamed = (error: unknown) => {
      if (places.project ?? places.base ?? !isRefusal(error)) throw error;
      return undefined;
    };
    const choice = await chooseProject(projects, places).catch(unlessNamed);
    const target = choice && (await findTarget(stateFolder, choice, places.base).catch(unlessNamed));
    const home = places.environment.HOME || homedir();
    const sources = await findProfiles({target, projectFolder: choice?.project.path, stateFolder, home});
    return {project: choice?.project, sources};
  }

  async function check({profile, ...places}: ParsedInput<'profile.validate'>) {
    const {sources} = await look(places);
    if (profile) {
      const {files, warnings} = recordOf(await stackFor(profile, places.cwd, sources), undefined, undefined);
      return {checked: files, errors: [], warnings};
    }
    const entries = await entriesOf(sources);
    const all = (key: 'errors' | 'warnings') => [...new Set(entries.flatMap((entry) => entry[key]))];
    return {checked: entries, errors: all('errors'), warnings: all('warnings')};
  }

  return {
    async 'profile.list'({all, ...places}) {
      const entries = await entriesOf((await look(places)).sources);
      return entries
        .filter((entry) => all || !entry.shadowed_by)
        .sort((one, other) => one.name.localeCompare(other.name));
    },

    async 'profile.show'({profile, type, ...places}) {
      const {project, sources} = await look(places);
      return recordOf(await stackFor(profile, places.cwd, sources), project, type);
    },

    async 'profile.validate'(input) {
      const {checked, warnings, ...found} = await check(input);
      const errors = [...found.errors, ...(input.strict ? warnings : [])];
      if (errors.length > 0) {
        throw new Refusal('profile_invalid', errors.join('\n'), {guidance: 'Correct it and try again.', errors});
      }
      return {files: checked.filter(({origin}) => origin !== 'built_in').map(({source}) => source), warnings};
    },

    async 'agent.refresh'(selector, {caller}) {
      const id = await directory.find(selector, caller);
      const changed = await refresher.refresh(id);
      return {...directory.describe(id), changed};
    },
  };
}

function stackFor(nameOrFile: string, cwd: string | undefined, sources: readonly ProfileSource[]) {
  const isFile = !winnerOf(sources, nameOrFile) && /\/|\.md$/i.test(nameOrFile);
  return stackOf({names: nameOrFile, path: isFile ? resolve(cwd ?? '/', nameOrFile) : undefined}, sources);
}

function entriesOf(sources: readonly ProfileSource[]) {
  return Promise.all(sources.map((source) => entryOf(source, sources)));
}

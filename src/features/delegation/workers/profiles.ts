import {homedir} from 'node:os';
import {join} from 'node:path';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {lookUp} from '../../../platform/files/look-up.ts';
import {writeFile} from '../../../platform/files/write-file.ts';
import {agentFiles} from '../../agents/agent-files.ts';
import {savedEnvironment} from '../../agents/environment.ts';
import {stackOf} from '../../agents/profiles/layers.ts';
import {mergeProfile, type Profile} from '../../agents/profiles/merge.ts';
import {lineOfKey} from '../../agents/profiles/profile-file.ts';
import {findProfiles, inFolder, profileNames, winnerOf, type ProfileSource} from '../../agents/profiles/sources.ts';
import {withinTrust} from '../../agents/profiles/trust.ts';
import type {AgentRow} from '../../agents/rows.ts';
import {pullOf} from '../../checkouts/pull-checkout.ts';
import {findTarget} from '../../checkouts/target.ts';
import type {Shared} from '../below.ts';
import {WORKER_PROFILES} from './built-in.ts';

const IGNORED_KEYS = ['model', 'models', 'fallbackModels', 'tools', 'excludeTools', 'disallowedTools', 'extensions'];
const FOR_WORKERS = /(^|\/)\.pi\/(agent\/)?agi\/agents\//;

type Needs = Pick<Shared, 'stateFolder' | 'projects' | 'checkouts'>;

/** No other agent looks here, so this `worker` does not hide the one that a plain spawn gets. */
const seededFolder = (stateFolder: string) => join(stateFolder, 'agi', 'agents');

/** A file that is there is the operator's, and is left alone. */
export function seedProfiles(stateFolder: string): void {
  for (const [name, text] of Object.entries(WORKER_PROFILES)) {
    const file = join(seededFolder(stateFolder), `${name}.md`);
    if (!lookUp(file)) writeFile(file, text);
  }
}

/** Reads the profile afresh. `warning` names the keys in it that a worker takes no notice of. */
export async function workerProfile(
  needs: Needs,
  parent: AgentRow,
  name: string,
): Promise<{profile: Profile; warning: string | undefined}> {
  const project = needs.projects.get(parent.project);
  const all = await sourcesFor(needs, parent);
  const usable = all.filter(({origin}) => origin === 'operator' || project.trusted);
  const source = winnerOf(usable, name);
  const untrusted = winnerOf(all, name);
  if (!source && untrusted) {
    throw new Refusal('project_untrusted', `The repository's profile ${untrusted.file} needs trust`, {
      guidance: `Read it, and if you agree, run \`caco project trust ${project.id}\`.`,
      project: project.id,
    });
  }
  if (!source) {
    throw new Refusal('profile_not_found', `There is no profile named ${name}`, {
      guidance: `Choose one of: ${profileNames(usable).join(', ')}.`,
    });
  }
  const profile = mergeProfile(withinTrust(await stackOf({names: undefined, source}, usable), project));
  const passedOver = untrusted !== source && `${untrusted?.file} was passed over, since the project is not trusted`;
  return {profile, warning: passedOver || ignoredIn(source)};
}

/** Those that were written for workers come first, and the built-ins before any other agent's. */
async function sourcesFor({stateFolder, projects, checkouts}: Needs, parent: AgentRow): Promise<ProfileSource[]> {
  const [project, checkout] = [projects.get(parent.project), checkouts.get(parent.checkout_id)];
  // The branch of a pull request is somebody else's, so nothing is read from it.
  const base = pullOf(checkout) ? undefined : checkout.target;
  const target = await findTarget(stateFolder, {project, folder: undefined}, base);
  const home = savedEnvironment(agentFiles(stateFolder, parent)).HOME || homedir();
  const found = await findProfiles({target, projectFolder: project.path, stateFolder, home});

  seedProfiles(stateFolder);
  const seeded = await inFolder(seededFolder(stateFolder), 'operator');
  const others = found.filter(({file, origin}) => !FOR_WORKERS.test(file) && origin !== 'built_in');
  return [...found.filter(({file}) => FOR_WORKERS.test(file)), ...seeded, ...others];
}

function ignoredIn({file, text = ''}: ProfileSource): string | undefined {
  const keys = IGNORED_KEYS.filter((key) => lineOfKey(text, `${key.toLowerCase()}:`) > 0);
  if (keys.length === 0) return undefined;
  return `${file}: a worker has its orchestrator's model and tools, so this is ignored: ${keys.join(', ')}`;
}

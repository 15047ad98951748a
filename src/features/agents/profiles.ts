import {readdirSync, readFileSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {Refusal} from '../../../daemon-client/errors.ts';
import {MAX_DOCUMENT_BYTES} from '../../platform/config/yaml-document.ts';
import type {Target} from '../checkouts/target.ts';
import {parseProfile, profileName, type Profile} from './profile-file.ts';

export const DEFAULT_PROFILE = 'worker';

const PROJECT_FOLDERS = ['.cacophony/profiles', '.claude/agents', '.pi/agi/agents'];
const HOME_FOLDERS = ['.claude/agents', '.pi/agent/agents', '.pi/agent/agi/agents'];

const WORKER = `You are working in a git checkout of your own, on your own branch, beside other agents.
Do the task that you are given, run the project's checks, and commit your work on this branch.
Do not push, and do not switch branches: the operator reviews your changes.
If you start a server, use the ten ports from $CACO_PORT upwards.`;

/** Where a profile was found, which decides whether its `command` and `permissions` are honoured. */
export type Origin = 'target_branch' | 'uncommitted' | 'operator';

export interface ProfileSource {
  name: string;
  origin: Origin;
  load(): Profile;
}

interface Places {
  target: Target | undefined;
  /** The operator's own working folder of the project. */
  projectFolder: string | null | undefined;
  stateFolder: string;
  home: string;
}

/** Every profile, in the order in which they win. */
export async function findProfiles({target, projectFolder, stateFolder, home}: Places): Promise<ProfileSource[]> {
  const committed = ((await target?.list(...PROJECT_FOLDERS)) ?? []).filter(({path}) => isMarkdown(path));
  const sources: ProfileSource[] = [];
  for (const folder of PROJECT_FOLDERS) {
    for (const {path, read} of committed.filter((file) => file.path.startsWith(`${folder}/`))) {
      sources.push(source(await read(), path, 'target_branch'));
    }
    if (projectFolder) sources.push(...inFolder(join(projectFolder, folder), 'uncommitted'));
  }
  for (const folder of [join(stateFolder, 'profiles'), ...HOME_FOLDERS.map((name) => join(home, name))]) {
    sources.push(...inFolder(folder, 'operator'));
  }
  return [...sources, source(WORKER, DEFAULT_PROFILE, 'operator')];
}

export function chooseProfile(sources: readonly ProfileSource[], name: string): ProfileSource {
  const found = sources.find((profile) => profile.name.toLowerCase() === name.toLowerCase());
  if (found) return found;
  throw new Refusal('profile_not_found', `There is no profile named ${name}`, {
    guidance: `Choose one of: ${profileNames(sources).join(', ')}.`,
  });
}

export function profileNames(sources: readonly ProfileSource[]): string[] {
  return [...new Set(sources.map(({name}) => name))].sort();
}

function source(text: string, file: string, origin: Origin): ProfileSource {
  return {name: profileName(text, file), origin, load: () => parseProfile(text, file)};
}

function inFolder(folder: string, origin: Origin): ProfileSource[] {
  if (!statSync(folder, {throwIfNoEntry: false})?.isDirectory()) return [];
  const names = readdirSync(folder, {recursive: true, encoding: 'utf8'}).filter(isMarkdown).sort();
  return names.flatMap((name) => {
    const file = join(folder, name);
    const found = statSync(file, {throwIfNoEntry: false});
    if (!found?.isFile()) return [];
    if (found.size <= MAX_DOCUMENT_BYTES) return source(readFileSync(file, 'utf8'), file, origin);

    const load = () => {
      throw new Refusal('profile_invalid', `${file}: is larger than the limit of 1 MiB`, {guidance: 'Shorten it.'});
    };
    return {name: profileName('', file), origin, load};
  });
}

function isMarkdown(path: string): boolean {
  return /\.md$/i.test(path);
}

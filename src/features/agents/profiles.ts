import {readdirSync, readFileSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {messageOf, Refusal} from '../../../daemon-client/errors.ts';
import {MAX_DOCUMENT_BYTES} from '../../platform/config/yaml-document.ts';
import {lookUp} from '../../platform/files/look-up.ts';
import type {Target} from '../checkouts/target.ts';
import {parseProfile, profileName, type Profile} from './profile-file.ts';

export const DEFAULT_PROFILE = 'worker';

const PROJECT_FOLDERS = ['.cacophony/profiles', '.claude/agents', '.pi/agi/agents'];
const HOME_FOLDERS = ['.claude/agents', '.pi/agent/agents', '.pi/agent/agi/agents'];

const WORKER = `You are working in a git checkout of your own, on your own branch, beside other agents.
Do the task that you are given, run the project's checks, and commit your work on this branch.
When the task is done, ask to land it with Caco's agent_complete tool, or else by running \`caco agent complete\`,
and end your turn. If a sandbox stops git from committing, give that tool \`commit: true\`.
Caco checks the work, lands it and ends your session. A conflict or a failed check comes back to you as a message:
put it right, and ask again. Do not ask to land work that is unfinished, or when you were only asked a question.
Do not push, and do not switch branches.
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
      sources.push(await source(path, 'target_branch', read));
    }
    if (projectFolder) sources.push(...(await inFolder(join(projectFolder, folder), 'uncommitted')));
  }
  for (const folder of [join(stateFolder, 'profiles'), ...HOME_FOLDERS.map((name) => join(home, name))]) {
    sources.push(...(await inFolder(folder, 'operator')));
  }
  return [...sources, await source(DEFAULT_PROFILE, 'operator', () => WORKER)];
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

/** A file that the operator has named is their own, wherever it lies. */
export async function profileAt(file: string): Promise<ProfileSource> {
  if (lookUp(file)?.isFile()) return source(file, 'operator', () => readProfile(file));
  throw new Refusal('profile_not_found', `${file} is not a file`, {guidance: 'Check the path.'});
}

/** A file that cannot be read stops only the spawns that ask for it. */
async function source(file: string, origin: Origin, read: () => string | Promise<string>): Promise<ProfileSource> {
  try {
    const text = await read();
    return {name: profileName(text, file), origin, load: () => parseProfile(text, file)};
  } catch (error) {
    const load = () => {
      throw new Refusal('profile_invalid', messageOf(error), {guidance: 'Correct the profile.'});
    };
    return {name: profileName('', file), origin, load};
  }
}

function inFolder(folder: string, origin: Origin): Promise<ProfileSource[]> {
  const names = lookUp(folder)?.isDirectory() ? readdirSync(folder, {recursive: true, encoding: 'utf8'}) : [];
  const paths = names.filter(isMarkdown).map((name) => join(folder, name));
  const files = paths.filter((path) => lookUp(path)?.isFile()).sort();
  return Promise.all(files.map((file) => source(file, origin, () => readProfile(file))));
}

function readProfile(file: string): string {
  if (statSync(file).size > MAX_DOCUMENT_BYTES) throw new Error(`${file}: is larger than the limit of 1 MiB`);
  return readFileSync(file, 'utf8');
}

function isMarkdown(path: string): boolean {
  return /\.md$/i.test(path);
}

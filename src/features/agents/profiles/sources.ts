import {readdirSync, readFileSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {messageOf, Refusal} from '../../../../daemon-client/errors.ts';
import type {Origin} from '../../../../daemon-client/records/profile.ts';
import {operatorFolders} from '../../../platform/config/profile-folders.ts';
import {MAX_DOCUMENT_BYTES} from '../../../platform/config/yaml-document.ts';
import {lookUp} from '../../../platform/files/look-up.ts';
import type {Target} from '../../checkouts/target.ts';
import {BUILT_IN_PROFILES, PI_MIXINS} from './built-in.ts';
import {invalidProfile, parseProfile, profileName, type ProfileFile} from './profile-file.ts';

const PROJECT_FOLDERS = ['.cacophony/profiles', '.claude/agents', '.pi/agi/agents'];

export interface ProfileSource {
  name: string;
  /** Relative to the repository, for one on the target branch. */
  file: string;
  origin: Origin;
  /** Absent, if it could not be read. */
  text?: string;
  load(): ProfileFile;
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
    if (!projectFolder) continue;
    const isCommitted = ({file, text}: ProfileSource) =>
      sources.some((other) => join(projectFolder, other.file) === file && sameLines(other.text, text));
    sources.push(...(await inFolder(join(projectFolder, folder), 'uncommitted')).filter((own) => !isCommitted(own)));
  }
  for (const folder of operatorFolders(stateFolder, home)) {
    sources.push(...(await inFolder(folder, 'operator')));
  }
  for (const [name, text] of Object.entries(BUILT_IN_PROFILES))
    sources.push(await source(name, 'built_in', () => text));
  return sources;
}

export function winnerOf(sources: readonly ProfileSource[], name: string): ProfileSource | undefined {
  return sources.find((profile) => profile.name.toLowerCase() === name.toLowerCase());
}

export function isPiMixin({origin, name}: ProfileSource): boolean {
  return origin === 'built_in' && name in PI_MIXINS;
}

/** The names that an agent can be started with. */
export function profileNames(sources: readonly ProfileSource[]): string[] {
  return [...new Set(sources.filter((profile) => !isPiMixin(profile)).map(({name}) => name))].sort();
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
    return {name: profileName(text, file), file, origin, text, load: () => parseProfile(text, file)};
  } catch (error) {
    const load = () => {
      throw invalidProfile(messageOf(error));
    };
    return {name: profileName('', file), file, origin, load};
  }
}

export function inFolder(folder: string, origin: Origin): Promise<ProfileSource[]> {
  const names = lookUp(folder)?.isDirectory() ? readdirSync(folder, {recursive: true, encoding: 'utf8'}) : [];
  const paths = names.filter(isMarkdown).map((name) => join(folder, name));
  const files = paths.filter((path) => lookUp(path)?.isFile()).sort();
  return Promise.all(files.map((file) => source(file, origin, () => readProfile(file))));
}

function readProfile(file: string): string {
  if (statSync(file).size > MAX_DOCUMENT_BYTES) throw new Error(`${file}: is larger than the limit of 1 MiB`);
  return readFileSync(file, 'utf8');
}

/** Git may have changed the line endings of a working copy. */
function sameLines(one = '', other = ''): boolean {
  return one.replaceAll('\r', '').trim() === other.replaceAll('\r', '').trim();
}

function isMarkdown(path: string): boolean {
  return /\.md$/i.test(path);
}

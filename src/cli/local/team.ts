import {join} from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import type {Output, ParsedInput} from '../../../daemon-client/catalog/index.ts';
import {addPreset} from '../../platform/config/add-preset.ts';
import type {BoardSettings} from '../../platform/config/board-rules.ts';
import {checkProjectSettings, configPath, PROJECT_FILE} from '../../platform/config/config-file.ts';
import {configSchema} from '../../platform/config/schema.ts';
import {teamPreset} from '../../platform/config/team-preset.ts';
import {checkFile, checkYaml, type Checked} from '../../platform/config/yaml-document.ts';
import type {Session} from '../session.ts';
import {invalid} from './config.ts';
import {openOwnFile, unusableFile} from './own-file.ts';
import {folderOf, projectHere, type ProjectHere} from './project-here.ts';

export async function initTeam(input: ParsedInput<'team.init'>, session: Session): Promise<Output<'team.init'>> {
  const preset = teamPreset(input.type);
  if (input.print) return {project: null, file: null, added: [], kept: [], next: [], preset};

  const {shared = false} = input;
  const project = await projectHere(input, session);
  const file = shared ? join(folderOf(project), PROJECT_FILE) : configPath(session.stateFolder);
  const {text, save} = openOwnFile(file, shared ? 0o666 : 0o600);
  const read = (version: string): Checked<BoardSettings | undefined> => {
    if (shared) return checkProjectSettings(version, file);
    const checked = checkYaml(configSchema, version, file);
    return checked.value
      ? {...checked, value: checked.value.projects.find(({name}) => name === project.name)}
      : checked;
  };
  const before = read(text);
  if (before.errors.length > 0) throw invalid(before.errors);

  const own = entriesOf(before.value);
  // An entry in config.yaml would take the place of the repository's.
  const taken = new Set([...own.keys(), ...(shared ? [] : sharedEntries(project).keys())]);
  const offered = [...entriesOf(checkProjectSettings(preset, 'the preset').value).keys()];
  const added = offered.filter((path) => !taken.has(path));

  if (added.length > 0) {
    const edited = addPreset(text, preset, (path) => taken.has(path), shared ? undefined : project.name);
    const after = entriesOf(edited === undefined ? undefined : read(edited).value);
    const isIntact = [...own].every(([path, value]) => isDeepStrictEqual(after.get(path), value));
    if (edited === undefined || !isIntact || !added.every((path) => after.has(path))) {
      const guidance = 'Paste in what `caco team init --print` prints.';
      throw unusableFile(file, 'has an alias or a merge key where the team belongs', guidance);
    }
    save(edited);
  }
  const kept = offered.filter((path) => taken.has(path));
  return {project: project.name, file, added, kept, next: nextSteps(project, input), preset};
}

/** By their dotted paths. */
function entriesOf(settings: BoardSettings | undefined): Map<string, unknown> {
  if (!settings) return new Map();
  const {board, roles} = settings;
  const below = (prefix: string, entries: object) =>
    Object.entries(entries).map(([name, value]): [string, unknown] => [`${prefix}.${name}`, value]);
  return new Map([
    ...below('board', board.default_queue ? {default_queue: board.default_queue} : {}),
    ...below('board.queues', board.queues),
    ...below('roles', roles),
  ]);
}

function sharedEntries({folder}: ProjectHere): Map<string, unknown> {
  const file = folder && join(folder, PROJECT_FILE);
  return entriesOf(file ? checkFile(file, (text) => checkProjectSettings(text, file))?.value : undefined);
}

function nextSteps({name, trusted}: ProjectHere, {shared, project, type}: ParsedInput<'team.init'>): string[] {
  return [
    type === 'command' && 'Give each role its `command`.',
    shared && `Commit ${PROJECT_FILE}: Caco reads it from the branch that work lands on.`,
    shared && !trusted && `Trust the project, since roles run commands: \`caco project trust ${name}\`.`,
    `Start the roles: \`caco launch${project ? ` --project ${name}` : ''}\`.`,
  ].filter((step) => typeof step === 'string');
}

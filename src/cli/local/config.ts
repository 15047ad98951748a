import {existsSync} from 'node:fs';
import {basename, join, resolve} from 'node:path';
import type {Output, ParsedInput} from '../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../daemon-client/errors.ts';
import {boardRules, lacksCommand, type BoardSettings} from '../../platform/config/board-rules.ts';
import {checkConfig, checkProjectSettings, configPath, PROJECT_FILE} from '../../platform/config/config-file.ts';
import {redactedGitConfig} from '../../platform/config/git-schema.ts';
import type {Config} from '../../platform/config/schema.ts';
import {checkVariables, withoutValues} from '../../platform/config/variables.ts';
import {checkFile, refused, type Checked} from '../../platform/config/yaml-document.ts';
import {askGit} from '../../platform/git/git.ts';
import {redactUrls} from '../../platform/guard/redact.ts';
import {currentFolder} from '../../platform/process/current-folder.ts';
import type {Session} from '../session.ts';

export async function validateConfig(
  {file, strict}: ParsedInput<'config.validate'>,
  {stateFolder}: Pick<Session, 'stateFolder'>,
): Promise<Output<'config.validate'>> {
  const files = file ? [resolve(file)] : await usualFiles(stateFolder);
  const checks = files.map(check);
  const warnings = checks.flatMap((checked) => checked.warnings);
  for (const [index, {value}] of checks.entries()) warnings.push(...(await keyWarnings(files[index] ?? '', value)));
  for (const {value} of checks) if (isConfig(value)) warnings.push(...checkVariables(value, stateFolder));
  warnings.push(...boardWarnings(files, checks));
  const errors = [...checks.flatMap((checked) => checked.errors), ...(strict ? warnings : [])];
  if (errors.length > 0) throw invalid(errors);
  return {files, warnings};
}

export function showConfig(stateFolder: string): Output<'config.show'> {
  const {value, errors} = checkConfig(configPath(stateFolder));
  if (!value) throw invalid(errors);
  const projects = value.projects.map((project) => ({
    ...project,
    git: {...project.git, config: redactedGitConfig(project.git.config)},
    env: withoutValues(project.env),
    roles: Object.fromEntries(
      Object.entries(project.roles).map(([name, role]) => [name, {...role, env: withoutValues(role.env)}]),
    ),
    remote: project.remote && redactUrls(project.remote),
    remotes: project.remotes.map((remote) => ({...remote, url: remote.url && redactUrls(remote.url)})),
  }));
  const declarations = Object.entries(value.agents.persistent);
  const persistent = declarations.map(
    ([name, declared]) => [name, {...declared, env: withoutValues(declared.env)}] as const,
  );
  return {
    ...value,
    env: withoutValues(value.env),
    agents: {...value.agents, persistent: Object.fromEntries(persistent)},
    projects,
  };
}

async function usualFiles(stateFolder: string): Promise<string[]> {
  const cwd = currentFolder();
  const repository = cwd && (await askGit(['rev-parse', '--show-toplevel'], {cwd}).catch(() => undefined));
  return [configPath(stateFolder), ...(repository ? [join(repository, PROJECT_FILE)] : [])].filter(existsSync);
}

function check(file: string): Checked<unknown> {
  if (!existsSync(file)) return refused(`${file}: there is no such file`);
  if (basename(file) !== basename(PROJECT_FILE)) return checkConfig(file);
  return checkFile(file, (text) => checkProjectSettings(text, file)) ?? refused(`${file}: there is no such file`);
}

function isConfig(settings: unknown): settings is Config {
  return typeof settings === 'object' && settings !== null && 'projects' in settings;
}

/** A board may be split between the two files, so what either of them mends in the other is no problem. */
function boardWarnings(files: readonly string[], checks: readonly Checked<unknown>[]): string[] {
  const boards = checks.flatMap(({value}, index) => {
    const file = files[index];
    if (!isConfig(value)) return value ? [{file, place: file, settings: value as BoardSettings}] : [];
    return value.projects.map((settings) => ({file, place: `${file}: project ${settings.name}`, settings}));
  });
  return boards.flatMap(({file, place, settings}) => {
    const joined = boards.filter((other) => other.file !== file).map((other) => boardRules([other.settings, settings]));
    const {problems, roles} = boardRules([settings]);
    const lasting = problems.filter((problem) => joined.every((rules) => rules.problems.includes(problem)));
    const ofRoles = [...roles.values()]
      .filter(lacksCommand)
      .map(({name}) => `the role ${name} has the type command, and no command`);
    return [...lasting, ...ofRoles].map((problem) => `${place}: ${problem}`);
  });
}

/** Only the cockpit knows its actions. */
async function keyWarnings(file: string, settings: unknown): Promise<string[]> {
  const keys = (settings as Partial<Config> | undefined)?.cockpit?.keys ?? {};
  if (Object.keys(keys).length === 0) return [];
  const {entry: cockpit} = await import('../../cockpit/main.tsx');
  return cockpit.keyProblems(keys).map((problem) => `${file}: ${problem}`);
}

export function invalid(errors: string[]): Refusal {
  return new Refusal('config_invalid', errors.join('\n'), {guidance: 'Correct the file and try again.', errors});
}

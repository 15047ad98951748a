import {isRefusal, Refusal} from '../../../daemon-client/errors.ts';
import {checkProjectSettings, PROJECT_FILE} from '../../platform/config/config-file.ts';
import type {ProjectSettings} from '../../platform/config/schema.ts';
import {MAX_DOCUMENT_BYTES} from '../../platform/config/yaml-document.ts';
import {git, splitZ} from '../../platform/git/git.ts';
import {canonicalOf, rememberedTarget, remoteTarget, targetRef, updateCanonical} from './canonical.ts';
import {localTarget} from './local-repository.ts';
import type {ProjectChoice} from './project-choice.ts';

const MISNAMED = '.cacophony/project.yml';

/** The branch that an agent works towards. A repository's own Caco files are read here, never from a checkout. */
export class Target {
  readonly branch: string;
  readonly warnings: string[] = [];
  readonly #repository: string;
  readonly #ref: string;

  constructor(branch: string, repository: string, ref: string) {
    this.branch = branch;
    this.#repository = repository;
    this.#ref = ref;
  }

  /** The regular files at or below these paths. */
  async list(...paths: string[]): Promise<{path: string; read: () => Promise<string>}[]> {
    const cwd = this.#repository;
    const listing = await git(['ls-tree', '-r', '-z', '--long', '--full-tree', this.#ref, '--', ...paths], {cwd});
    return splitZ(listing).flatMap((entry) => {
      const [, object, size, path] = /^100\d+ blob (\w+) +(\d+)\t(.*)$/s.exec(entry) ?? [];
      if (!object || !path) return [];
      const read = async () => {
        if (Number(size) <= MAX_DOCUMENT_BYTES) return git(['cat-file', 'blob', object], {cwd});
        throw new Refusal('config_invalid', `${path}: is larger than the limit of 1 MiB`, {guidance: 'Shorten it.'});
      };
      return {path, read};
    });
  }

  async settings(): Promise<ProjectSettings> {
    const files = await this.list(PROJECT_FILE, MISNAMED);
    const file = files.find(({path}) => path === PROJECT_FILE);
    if (!file && files.length > 0) this.warnings.push(`${MISNAMED} is not read. Name it ${PROJECT_FILE}.`);
    const {value, errors, warnings} = checkProjectSettings((await file?.read()) ?? '', PROJECT_FILE);
    this.warnings.push(...warnings);
    if (value) return value;
    throw new Refusal('config_invalid', errors.join('\n'), {guidance: `Correct it and commit it on ${this.branch}.`});
  }
}

export async function findTarget(stateFolder: string, choice: ProjectChoice, base?: string): Promise<Target> {
  const {path, remote} = choice.project;
  if (path) {
    const branch = await localTarget(choice.folder ?? path, base);
    return new Target(branch, path, `refs/heads/${branch}`);
  }

  const canonical = canonicalOf(stateFolder, choice.project);
  try {
    const branch = await remoteTarget(remote, base, canonical);
    await updateCanonical(canonical, remote, branch);
    return new Target(branch, canonical, targetRef(branch));
  } catch (error) {
    const branch = isRefusal(error, 'repository_unreachable') ? await rememberedTarget(canonical, base) : undefined;
    if (!branch) throw error;
    const target = new Target(branch, canonical, targetRef(branch));
    target.warnings.push(`The remote could not be reached, so this starts from ${branch} as it was last fetched.`);
    return target;
  }
}

import * as z from 'zod';
import {GhError, type Gh} from './gh.ts';
import {pullSchema, type Pull} from './pull.ts';
import {fullName, type Repository} from './repository.ts';

export interface Description {
  title: string;
  body: string;
}

/** A branch, of this repository or of a fork. */
export interface Head {
  owner: string;
  branch: string;
}

/** The pull requests of one repository. */
export class Pulls {
  readonly #gh: Gh;
  readonly #repository: Repository;

  constructor(gh: Gh, repository: Repository) {
    this.#gh = gh;
    this.#repository = repository;
  }

  /** Those from this branch, in any state, latest first. */
  async from({owner, branch}: Head): Promise<Pull[]> {
    const listing = await this.#pr(['list', `--head=${branch}`, '--state=all', jsonFields()]);
    // Anyone may open one from a branch of the same name in another fork.
    return parse(z.array(pullSchema()), listing).filter((pull) => isSame(pull.headRepositoryOwner?.login, owner));
  }

  async view(number: number): Promise<Pull> {
    return parse(pullSchema(), await this.#pr(['view', String(number), jsonFields()]));
  }

  /** Where its branch is. */
  async headOf(number: number) {
    const schema = pullSchema()
      .pick({url: true, state: true, headRefName: true, headRepositoryOwner: true})
      .extend({headRepository: z.object({name: z.string().optional()}).nullish()});
    return parse(schema, await this.#pr(['view', String(number), `--json=${Object.keys(schema.shape).join(',')}`]));
  }

  async create({owner, branch}: Head, base: string, {title, body}: Description): Promise<void> {
    const head = isSame(owner, this.#repository.owner) ? branch : `${owner}:${branch}`;
    await this.#pr(['create', `--head=${head}`, `--base=${base}`, `--title=${title}`, '--body-file=-'], body);
  }

  /** Not `gh pr edit`, which also reads the repository's projects and teams, and so needs more of a token. */
  async update(number: number, changes: Description & {base?: string}): Promise<void> {
    await this.#api(number, ['--method=PATCH', '--input=-'], JSON.stringify(changes));
  }

  /** gh merges at once if GitHub allows that, and otherwise asks GitHub to merge when it does. */
  async mergeWhenAllowed(number: number, commit: string, {title, body}: Description): Promise<void> {
    const how = ['--auto', '--squash', `--match-head-commit=${commit}`];
    await this.#pr(['merge', String(number), ...how, `--subject=${title} (#${number})`, '--body-file=-'], body);
  }

  async cancelAutoMerge(number: number): Promise<void> {
    const {auto_merge} = parse(z.object({auto_merge: z.object({}).nullish()}), await this.#api(number, []));
    if (auto_merge) await this.#pr(['merge', String(number), '--disable-auto']);
  }

  #pr(args: readonly string[], input?: string): Promise<string> {
    return this.#gh(['pr', ...args, `--repo=${fullName(this.#repository)}`], input);
  }

  #api(number: number, flags: readonly string[], input?: string): Promise<string> {
    const {host, owner, name} = this.#repository;
    return this.#gh(['api', `repos/${owner}/${name}/pulls/${number}`, `--hostname=${host}`, ...flags], input);
  }
}

function jsonFields(): string {
  return `--json=${Object.keys(pullSchema().shape).join(',')}`;
}

function isSame(login: string | undefined, other: string): boolean {
  return login?.toLowerCase() === other.toLowerCase();
}

function parse<Schema extends z.ZodType>(schema: Schema, output: string): z.infer<Schema> {
  try {
    return schema.parse(JSON.parse(output));
  } catch {
    throw new GhError(`gh did not print the JSON that was asked for, but: ${output.slice(0, 200) || 'nothing'}`);
  }
}

import {EventEmitter} from 'node:events';
import {isDeepStrictEqual} from 'node:util';
import {isRefusal, Refusal} from '../../../daemon-client/errors.ts';
import {boardRules, type BoardRules, type BoardSettings} from '../../platform/config/board-rules.ts';
import type {QueueRules, RoleRules} from '../../platform/config/board-rules.ts';
import {PROJECT_FILE, type LiveConfig} from '../../platform/config/config-file.ts';
import {GitError} from '../../platform/git/git.ts';
import type {ProjectRow, Projects} from '../checkouts/projects.ts';
import {Targets} from './targets.ts';

interface Shared {
  /** The last that could be read. */
  settings: BoardSettings | undefined;
  problem: string | undefined;
}

interface Needs {
  stateFolder: string;
  config: LiveConfig;
  projects: Projects;
}

/** Each project's queues and roles: those of its own project.yaml, under those of config.yaml. */
export class Rulebook extends EventEmitter<{changed: []; read: [project: string]}> {
  readonly targets: Targets;
  readonly #needs: Needs;
  readonly #shared = new Map<string, Shared>();
  readonly #rules = new Map<string, BoardRules>();

  constructor(needs: Needs) {
    super();
    this.#needs = needs;
    this.targets = new Targets(needs.stateFolder);
    needs.config.on('reloaded', () => this.#forget());
    needs.projects.on('changed', () => this.#forget());
  }

  /** With the repository's own settings as they were last read. */
  of(project: string): BoardRules {
    const rules = this.#rules.get(project) ?? this.#compose(project);
    this.#rules.set(project, rules);
    return rules;
  }

  /** Reads the repository's own settings again. A bad edit keeps the last good ones. */
  async read(project: string): Promise<BoardRules> {
    const row = this.#needs.projects.find(project);
    const before = this.#shared.get(project);
    const shared = row && (await this.#readShared(row, before));
    if (shared && !isDeepStrictEqual(shared, this.#shared.get(project))) {
      this.#shared.set(project, shared);
      this.#forget();
      this.emit('read', project);
    }
    return this.of(project);
  }

  /** As `of`, for a caller that may be the first to ask. */
  async known(project: string): Promise<BoardRules> {
    return this.#shared.has(project) ? this.of(project) : this.read(project);
  }

  /** Whether it is known what roles the project has. Those of its own file need trust. */
  knowsRoles({id, trusted}: ProjectRow): boolean {
    return !trusted || this.#shared.get(id)?.settings !== undefined;
  }

  async #readShared(project: ProjectRow, before: Shared | undefined): Promise<Shared> {
    try {
      const {board, roles, turns, stand} = await (await this.targets.of(project)).settings();
      return {settings: {board, roles, turns, stand}, problem: undefined};
    } catch (error) {
      if (!isRefusal(error) && !(error instanceof GitError)) throw error;
      // A repository with no commit has no file to read.
      const problem = isRefusal(error, 'repository_empty')
        ? undefined
        : `${PROJECT_FILE} is not read: ${error.message}`;
      return {settings: before?.settings, problem};
    }
  }

  #compose(project: string): BoardRules {
    const {projects} = this.#needs;
    const {settings, problem} = this.#shared.get(project) ?? {};
    const runsCommands = settings && Object.keys({...settings.roles, ...settings.stand.profiles}).length > 0;
    const needsTrust = runsCommands && !projects.find(project)?.trusted;
    const shared = needsTrust ? {...settings, roles: {}, stand: {profiles: {}}} : settings;

    const rules = boardRules([shared, projects.declared(project)].filter((layer) => layer !== undefined));
    if (problem) rules.problems.unshift(problem);
    if (needsTrust) {
      rules.problems.unshift(`the roles and stand in ${PROJECT_FILE} wait for \`caco project trust ${project}\``);
    }
    return rules;
  }

  #forget(): void {
    this.#rules.clear();
    this.emit('changed');
  }
}

export function queueIn(rules: BoardRules, name: string): QueueRules {
  const queue = rules.queues.get(name);
  if (queue) return queue;
  throw new Refusal('queue_not_found', `The board has no queue named ${name}`, {
    guidance: withProblems(`It has ${[...rules.queues.keys()].join(', ')}. \`board.queues\` adds more.`, rules),
  });
}

/** The queue for a new bead: the one that is named, or else the default. */
export function firstQueueIn(rules: BoardRules, name = rules.defaultQueue): QueueRules {
  const queue = queueIn(rules, name);
  if (queue.kind === 'work') return queue;
  throw new Refusal('move_not_allowed', `A bead cannot begin in ${queue.name}, a ${queue.kind} queue`, {
    guidance: 'Name a queue in which work is done.',
    moves: [],
  });
}

export function roleIn(rules: BoardRules, name: string): RoleRules {
  const role = rules.roles.get(name);
  if (role) return role;
  const names = [...rules.roles.keys()].join(', ');
  throw new Refusal('role_not_found', `The project has no role named ${name}`, {
    guidance: withProblems(names ? `It has ${names}.` : '`caco team init` writes a team of roles.', rules),
  });
}

function withProblems(guidance: string, {problems}: BoardRules): string {
  return problems.length > 0 ? `${guidance} Note that ${problems.join('; ')}.` : guidance;
}

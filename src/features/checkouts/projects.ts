import {EventEmitter} from 'node:events';
import {existsSync, realpathSync} from 'node:fs';
import {Refusal} from '../../../daemon-client/errors.ts';
import type {Project} from '../../../daemon-client/records/project.ts';
import type {LiveConfig} from '../../platform/config/config-file.ts';
import type {Config} from '../../platform/config/schema.ts';
import {redactUrls} from '../../platform/guard/redact.ts';
import type {FeedKind} from '../../platform/store/feed-kinds.ts';
import type {Feed} from '../../platform/store/feed.ts';
import type {Store} from '../../platform/store/store.ts';
import type {LocalRepository} from './local-repository.ts';
import {isUrl, nameForRemote, sameRemote} from './remotes.ts';

/** The tree that observers share is known by its origin. A pull request's checkout may be of a fork. */
const REMOTE_OF_CHECKOUT = `SELECT coalesce(pull_request ->> '$.home.remote', remote) AS remote FROM checkouts
  WHERE folder = ? OR canonical = ?`;

export interface ProjectRow {
  id: string;
  remote: string;
  /** Where its repository was, if that has been moved. */
  first_remote: string | null;
  path: string | null;
  source: Project['source'];
  trusted: number;
  /** The ceiling in the repository's own project.yaml, as last read. */
  shared_max_agents: number | null;
  created_at: string;
}

export type Declaration = Config['projects'][number];

/** The registered projects, and those that config.yaml declares with a remote. */
export class Projects extends EventEmitter<{changed: []}> {
  /** Each may refuse to let a project go, by throwing. */
  readonly removalGates: ((project: string) => void)[] = [];
  /** Each says whether it keeps anything under a project's name. */
  readonly users: ((project: string) => boolean)[] = [];
  /** In a cluster: how a project whose home is another node is declared, given this node's own declaration. */
  abroad: (name: string, own: Declaration | undefined) => Declaration | undefined = () => undefined;
  readonly #store: Store;
  readonly #feed: Feed;
  readonly #config: LiveConfig;

  constructor(store: Store, feed: Feed, config: LiveConfig) {
    super();
    this.#store = store;
    this.#feed = feed;
    this.#config = config;
  }

  all(): ProjectRow[] {
    return this.#store.all<ProjectRow>('SELECT * FROM projects ORDER BY id');
  }

  find(name: string): ProjectRow | undefined {
    return this.#store.get<ProjectRow>('SELECT * FROM projects WHERE id = ?', name);
  }

  get(name: string): ProjectRow {
    const project = this.find(name);
    if (project) return project;
    throw new Refusal('project_not_found', `There is no project named ${name}`, {
      guidance: '`caco project list` shows the projects, and `caco project add` adds one.',
    });
  }

  /** The project that is this repository, that has it as a checkout, or that declares the remote it was cloned from. */
  ofRepository({root, origin}: LocalRepository): ProjectRow | undefined {
    const projects = this.all();
    const isHere = ({remote}: ProjectRow) => existsSync(remote) && realpathSync(remote) === root;
    const isOrigin = ({remote, path}: ProjectRow) => !path && origin !== undefined && sameRemote(remote, origin);
    const checkout = this.#store.get<{remote: string}>(REMOTE_OF_CHECKOUT, root, origin ?? '');
    return projects.find(isHere) ?? projects.find(({remote}) => remote === checkout?.remote) ?? projects.find(isOrigin);
  }

  /** A project that is not stored yet, under a name that is free. */
  draft(remote: string, path: string | null): ProjectRow {
    const stem = nameForRemote(remote);
    let id = stem;
    for (let number = 2; this.find(id); number += 1) id = `${stem}-${number}`;
    const now = new Date().toISOString();
    return {
      id,
      remote,
      first_remote: null,
      path,
      source: 'registered',
      trusted: 0,
      shared_max_agents: null,
      created_at: now,
    };
  }

  /** Stores a draft. Two spawns in a new repository may both try, and get the same project. */
  register(draft: ProjectRow): ProjectRow {
    const existing = this.find(draft.id);
    if (existing?.remote === draft.remote) return existing;
    if (existing) {
      throw new Refusal('project_exists', `The project ${draft.id} is ${redactUrls(existing.remote)}`, {
        guidance: 'Choose another name: `caco project add PATH --name NAME`.',
      });
    }
    const [gone] = draft.path ? this.missing() : [];
    const doubt = gone ? ` (if it is ${gone.id}, whose folder is gone, run \`caco project move ${gone.id} .\`)` : '';
    this.#commit(draft.id, 'project.added', `project ${draft.id} added${doubt}: ${redactUrls(draft.remote)}`, () =>
      this.#store.insert('projects', draft),
    );
    return draft;
  }

  setTrust(name: string, trusted: boolean): ProjectRow {
    if (Boolean(this.get(name).trusted) !== trusted) {
      this.#commit(name, 'project.trust', `project ${name} is ${trusted ? 'now' : 'no longer'} trusted`, () =>
        this.#store.update('projects', name, {trusted: Number(trusted)}),
      );
    }
    return this.get(name);
  }

  move({id, remote: from, first_remote: first}: ProjectRow, {remote, path}: Pick<ProjectRow, 'remote' | 'path'>): void {
    this.#commit(id, 'project.moved', `project ${id} has moved to ${remote}`, () =>
      this.#store.update('projects', id, {remote, path, first_remote: first ?? from}),
    );
  }

  isUsed(name: string): boolean {
    return this.declared(name) !== undefined || this.users.some((hasAnyOf) => hasAnyOf(name));
  }

  /** Those whose repository was a folder of this machine, and is no longer there. */
  missing(): ProjectRow[] {
    return this.all().filter(isMissing);
  }

  rememberSharedCeiling(name: string, ceiling: number | null): void {
    if (this.get(name).shared_max_agents === ceiling) return;
    this.#store.update('projects', name, {shared_max_agents: ceiling});
    this.#store.afterCommit(() => this.emit('changed'));
  }

  remove(name: string): ProjectRow {
    const project = this.get(name);
    if (this.#ownDeclaration(name)?.remote) {
      throw new Refusal('project_in_use', `config.yaml declares ${name}`, {guidance: 'Remove it there.'});
    }
    for (const gate of this.removalGates) gate(name);
    this.#delete(name);
    return project;
  }

  /** Makes the stored projects agree with config.yaml. */
  followConfig(): void {
    for (const {id, source} of this.all()) {
      if (source === 'config' && !this.#ownDeclaration(id)?.remote) this.#delete(id);
    }
    for (const {name, remote} of this.#config.current.projects) {
      const stored = this.find(name);
      if (!remote || (stored?.remote === remote && stored.source === 'config')) continue;
      // Trust was given to a repository, not to a name.
      const kept = stored?.remote === remote && {trusted: stored.trusted, created_at: stored.created_at};
      this.#store.transaction(() => {
        if (stored) this.#delete(name);
        this.register({...this.draft(remote, null), id: name, source: 'config', ...kept});
      });
    }
    this.emit('changed');
  }

  declared(name: string): Declaration | undefined {
    const own = this.#ownDeclaration(name);
    return this.abroad(name, own) ?? own;
  }

  /** False where another node is its home. */
  isAtHome(name: string): boolean {
    return this.abroad(name, this.#ownDeclaration(name)) === undefined;
  }

  ceiling(name: string): number | undefined {
    return this.declared(name)?.concurrency.max_agents ?? this.find(name)?.shared_max_agents ?? undefined;
  }

  record(project: ProjectRow): Project {
    const {id, remote, path, source, trusted, created_at} = project;
    const max_agents = this.ceiling(id) ?? null;
    return {
      name: id,
      remote: redactUrls(remote),
      path,
      is_missing: isMissing(project),
      source,
      trusted: Boolean(trusted),
      max_agents,
      created_at,
    };
  }

  #ownDeclaration(name: string): Declaration | undefined {
    return this.#config.current.projects.find((project) => project.name === name);
  }

  #delete(name: string): void {
    this.#commit(name, 'project.removed', `project ${name} removed`, () =>
      this.#store.run('DELETE FROM projects WHERE id = ?', name),
    );
  }

  #commit(project: string, kind: FeedKind, text: string, change: () => void): void {
    this.#store.transaction(() => {
      change();
      this.#feed.append(kind, text, {project});
      this.#store.afterCommit(() => this.emit('changed'));
    });
  }
}

function isMissing({source, remote}: ProjectRow): boolean {
  return source === 'registered' && !isUrl(remote) && !existsSync(remote);
}

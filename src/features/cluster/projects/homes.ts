import {isDeepStrictEqual} from 'node:util';
import {isRefusal, Refusal} from '../../../../daemon-client/errors.ts';
import {configSchema} from '../../../platform/config/schema.ts';
import {findRepository} from '../../checkouts/local-repository.ts';
import type {Declaration, ProjectRow} from '../../checkouts/projects.ts';
import type {Caller} from '../../feature.ts';
import type {Shared} from '../below.ts';
import {digestOf, type Offer, type Terms} from '../mesh/presence.ts';

/** The remote of a project that this node has only through its home. git hands it to `git-remote-caco`. */
export const THROUGH_HOME = 'caco::';

export const isAdopted = ({remote}: ProjectRow) => remote.startsWith(THROUGH_HOME);

type Needs = Pick<Shared, 'config' | 'store' | 'projects' | 'notes' | 'mesh' | 'peers'>;

/** Which node decides each project's claims and landings. Every node has every project, its own or adopted. */
export class Homes {
  readonly #needs: Needs;
  readonly #blanks = new Map<string, Declaration | undefined>();
  /** Names that are kept free of adoption for a moment. */
  readonly #reserved = new Set<string>();

  constructor(needs: Needs) {
    this.#needs = needs;
    const {projects, peers, mesh} = needs;
    projects.abroad = (name, own) => this.#declaredAbroad(name, own);
    projects.removalGates.push((name) => this.#refuseIfOffered(name));
    projects.on('changed', () => mesh.announce());
    peers.on('forgotten', () => this.#adopt());
    peers.on('heard', ({presence}, before) => {
      if (isDeepStrictEqual(presence.projects, before?.projects)) return;
      projects.emit('changed');
      this.#adopt();
    });
    // A project that is no longer offered goes once its agents have ended.
    mesh.on('beat', () => this.#adopt());
  }

  /** The home that config.yaml names, or else the node that first had the repository. */
  of(name: string): string {
    const {config, projects, notes, mesh, peers} = this.#needs;
    const {node, projects: declarations} = config.current;
    if (!mesh.url) return node;
    const declared = declarations.find((project) => project.name === name)?.home;
    const project = projects.find(name);
    if (declared ?? !project) return declared ?? node;
    if (isAdopted(project)) {
      const source = notes.get(`adopted ${name}`) ?? node;
      return this.#offerOf(source, name)?.home ?? source;
    }

    const twins = peers.all().flatMap(({presence}) => {
      const offer = this.#offerOf(presence.name, name);
      return offer?.remote && offer.remote === remoteDigest(project) ? {...offer, node: presence.name} : [];
    });
    const byAge = [...twins, {node, created_at: project.created_at}].map((one) => `${one.created_at} ${one.node}`);
    return twins.find(({is_declared: isDeclared}) => isDeclared)?.home ?? String(byAge.sort()[0]?.split(' ')[1]);
  }

  /** The project that a caller means, if it is one that this node knows. */
  async projectOf({project, cwd}: {project?: string; cwd?: string}, caller: Caller): Promise<string | undefined> {
    const {projects} = this.#needs;
    if (project !== undefined) return project;
    if (caller.kind === 'agent') return caller.project;
    const here = cwd === undefined ? undefined : await findRepository(cwd);
    if (here) return projects.ofRepository(here)?.id;
    const [only, other] = projects.all();
    return other ? undefined : only?.id;
  }

  offers(): Offer[] {
    const {config, projects} = this.#needs;
    return projects.all().map((project) => {
      const {id: name, created_at, trusted} = project;
      const declared = config.current.projects.find((one) => one.name === name);
      return {
        ...{name, home: this.of(name), is_declared: Boolean(declared?.home), is_adopted: isAdopted(project)},
        ...{remote: remoteDigest(project), created_at, trusted: Boolean(trusted), terms: declared && termsOf(declared)},
      };
    });
  }

  /** Lets the operator add a repository under a name that is only adopted here. */
  async withNameFree<Result>(name: string, add: () => Promise<Result>): Promise<Result> {
    const project = this.#needs.projects.find(name);
    this.#reserved.add(name);
    try {
      if (project && isAdopted(project)) this.#letGo(name);
      return await add();
    } finally {
      this.#reserved.delete(name);
      this.#adopt();
    }
  }

  #adopt(): void {
    const {store, projects, notes, peers} = this.#needs;
    for (const project of projects.all().filter(isAdopted)) {
      const offer = this.#offerOf(this.of(project.id), project.id);
      if (offer && !offer.is_adopted) projects.setTrust(project.id, offer.trusted);
      else if (!this.#isOffered(project.id)) this.#letGo(project.id);
      else this.#followMove(project.id);
    }
    for (const {presence} of peers.all()) {
      for (const {name, home, is_adopted: isSecondHand, trusted} of presence.projects) {
        if (home !== presence.name || isSecondHand || projects.find(name) || this.#reserved.has(name)) continue;
        store.transaction(() => {
          notes.set(`adopted ${name}`, home);
          projects.register({...projects.draft(THROUGH_HOME + name, null), id: name, trusted: Number(trusted)});
        });
      }
    }
  }

  /** Only a node whose config.yaml makes it the home takes the place of one that has gone. */
  #followMove(name: string): void {
    const {notes, peers} = this.#needs;
    const heir = peers.all().find(({presence}) => {
      const offer = this.#offerOf(presence.name, name);
      return offer?.is_declared && offer.home === presence.name && !offer.is_adopted;
    });
    if (heir) notes.set(`adopted ${name}`, heir.presence.name);
    else this.#letGo(name);
  }

  /** A project with live agents stays. */
  #letGo(name: string): void {
    const wasReserved = this.#reserved.has(name);
    this.#reserved.add(name);
    try {
      this.#needs.projects.remove(name);
    } catch (error) {
      if (!isRefusal(error)) throw error;
    } finally {
      if (!wasReserved) this.#reserved.delete(name);
    }
  }

  #refuseIfOffered(name: string): void {
    if (!isAdopted(this.#needs.projects.get(name)) || this.#reserved.has(name) || !this.#isOffered(name)) return;
    throw new Refusal('project_in_use', `${name} is a project of the node ${this.of(name)}`, {
      guidance: `Remove it there: \`caco @${this.of(name)} project remove ${name}\`.`,
    });
  }

  #isOffered(name: string): boolean {
    return this.#needs.peers.all().some(({presence}) => this.#offerOf(presence.name, name)?.is_adopted === false);
  }

  #offerOf(node: string, name: string): Offer | undefined {
    return this.#needs.peers.find(node)?.presence.projects.find((offer) => offer.name === name);
  }

  #declaredAbroad(name: string, own: Declaration | undefined): Declaration | undefined {
    const home = this.of(name);
    if (home === this.#needs.config.current.node) return undefined;
    if (!this.#blanks.has(name)) this.#blanks.set(name, configSchema.parse({projects: [{name}]}).projects[0]);
    const base = own ?? this.#blanks.get(name);
    const terms = this.#offerOf(home, name)?.terms;
    if (!base || !terms) return base;
    return {
      ...base,
      remote: base.remote ?? (terms.has_remote ? THROUGH_HOME + name : undefined),
      remotes: base.remote ? base.remotes : terms.remotes,
      integration: {...base.integration, ...terms.integration},
      agent_defaults: {...terms.agent_defaults, ...base.agent_defaults},
      checkout_bootstrap: base.checkout_bootstrap ?? terms.checkout_bootstrap,
    };
  }
}

/** Two machines may each have a working folder at one path, and those are two repositories. */
function remoteDigest(project: ProjectRow): string | null {
  return project.path || isAdopted(project) ? null : digestOf(project.remote.replace(/\/*(\.git)?\/*$/, ''));
}

/** A remote's URL may hold a password, and stays here. */
function termsOf({integration, checkout_bootstrap, agent_defaults, remote, remotes}: Declaration): Terms {
  const origin = remotes.filter(({name}) => name === 'origin').map(({name, push}) => ({name, push}));
  return {integration, checkout_bootstrap, agent_defaults, remotes: origin, has_remote: Boolean(remote)};
}

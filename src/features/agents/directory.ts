import type {Output} from '../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../daemon-client/errors.ts';
import type {Agent} from '../../../daemon-client/records/agent.ts';
import type {Checkouts} from '../checkouts/checkouts.ts';
import {findRepository} from '../checkouts/local-repository.ts';
import type {Projects} from '../checkouts/projects.ts';
import type {Caller} from '../feature.ts';
import {toRecord} from './agent-record.ts';
import type {AgentTable} from './agent-table.ts';
import type {ForkTable} from './forks/fork-table.ts';
import {matchAgents, onlyMatch} from './matching.ts';
import type {AgentRow} from './rows.ts';
import {tokenHash} from './tokens.ts';

export interface Selector {
  agent: string;
  project?: string | undefined;
  cwd?: string | undefined;
}

/** Finds agents by what people and tokens call them, and describes them. */
export class Directory {
  /** Higher features add what they know of an agent. */
  readonly additions: ((agent: AgentRow) => Partial<Agent>)[] = [];
  /** As `additions`, for what only `agent status` shows. */
  readonly details: ((agent: AgentRow) => Partial<Output<'agent.status'>>)[] = [];
  /** By agent: when it last called this daemon, itself or through a hook. */
  readonly calledAt = new Map<string, number>();
  readonly #agents: AgentTable;
  readonly #forks: ForkTable;
  readonly #projects: Projects;
  readonly #checkouts: Checkouts;

  constructor(agents: AgentTable, forks: ForkTable, projects: Projects, checkouts: Checkouts) {
    this.#agents = agents;
    this.#forks = forks;
    this.#projects = projects;
    this.#checkouts = checkouts;
  }

  describe = (id: string): Agent => this.record(this.#agents.get(id));

  record(agent: AgentRow): Agent {
    const record = toRecord(agent, this.#agents.runOf(agent.id), this.#checkouts.get(agent.checkout_id));
    for (const add of this.additions) Object.assign(record, add(agent));
    return record;
  }

  /** A name that several projects have means the one in the caller's project, or in the current folder's. */
  async find({agent: text, project, cwd}: Selector, caller: Caller): Promise<string> {
    const inScope = (agent: AgentRow) => project === undefined || agent.project === project;
    const [exact] = this.#agents.where('id = ?', text).filter(inScope);
    if (exact) return exact.id;

    const matches = matchAgents(this.#agents.all().filter(inScope), text);
    const areNamesakes = matches.length > 1 && new Set(matches.map(({name}) => name)).size === 1;
    const home = areNamesakes ? await this.#projectOf(caller, cwd) : undefined;
    const near = matches.filter((agent) => agent.project === home);
    return onlyMatch(near.length > 0 ? near : matches, text).id;
  }

  /** For an operation whose agent may be left out. Inside an agent, that means the caller. */
  async findOrCaller({agent, ...scope}: Partial<Selector>, caller: Caller): Promise<string | undefined> {
    if (agent !== undefined) return this.find({agent, ...scope}, caller);
    return caller.kind === 'agent' ? caller.id : undefined;
  }

  /** The project that was named, or else the caller's, the current folder's or the only one. */
  async chooseProject({project, cwd}: Omit<Selector, 'agent'>, caller: Caller): Promise<string> {
    const known = this.#projects.all().map(({id}) => id);
    const chosen = project ?? (await this.#projectOf(caller, cwd)) ?? (known.length === 1 ? known[0] : undefined);
    const guidance = 'Name one with --project. `caco project list` shows them.';
    if (chosen === undefined) throw new Refusal('project_required', 'No project follows from this folder', {guidance});
    if (!known.includes(chosen))
      throw new Refusal('project_not_found', `There is no project named ${chosen}`, {guidance});
    return chosen;
  }

  /** A token is good for as long as its run or fork lasts. */
  identify(token: string): Caller | undefined {
    const hash = tokenHash(token);
    const [run] = this.#agents.runsWhere("token_hash = ? AND phase != 'ended'", hash);
    const id = (run ?? this.#forks.open().find((fork) => fork.token_hash === hash))?.agent_id;
    if (id === undefined) return undefined;
    this.calledAt.set(id, Date.now());
    return {kind: 'agent', id, project: this.#agents.get(id).project};
  }

  async #projectOf(caller: Caller, cwd: string | undefined): Promise<string | undefined> {
    if (caller.kind === 'agent') return caller.project;
    const here = cwd === undefined ? undefined : await findRepository(cwd);
    return here && this.#projects.ofRepository(here)?.id;
  }
}

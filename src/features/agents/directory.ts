import type {Agent} from '../../../daemon-client/records/agent.ts';
import type {Checkouts} from '../checkouts/checkouts.ts';
import {findRepository} from '../checkouts/local-repository.ts';
import type {Projects} from '../checkouts/projects.ts';
import type {Caller} from '../feature.ts';
import {toRecord} from './agent-record.ts';
import type {AgentTable} from './agent-table.ts';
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
  readonly #agents: AgentTable;
  readonly #projects: Projects;
  readonly #checkouts: Checkouts;

  constructor(agents: AgentTable, projects: Projects, checkouts: Checkouts) {
    this.#agents = agents;
    this.#projects = projects;
    this.#checkouts = checkouts;
  }

  describe = (id: string): Agent => this.record(this.#agents.get(id));

  record(agent: AgentRow): Agent {
    return toRecord(agent, this.#agents.runOf(agent.id), this.#checkouts.get(agent.checkout_id));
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

  /** A token is good for as long as its run lasts. */
  identify(token: string): Caller | undefined {
    const [run] = this.#agents.runsWhere("token_hash = ? AND phase != 'ended'", tokenHash(token));
    return run && {kind: 'agent', id: run.agent_id, project: this.#agents.get(run.agent_id).project};
  }

  async #projectOf(caller: Caller, cwd: string | undefined): Promise<string | undefined> {
    if (caller.kind === 'agent') return caller.project;
    const here = cwd === undefined ? undefined : await findRepository(cwd);
    return here && this.#projects.ofRepository(here)?.id;
  }
}

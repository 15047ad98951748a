import {hasEnded} from '../../../../../daemon-client/states.ts';
import type {AgentTable} from '../../../agents/agent-table.ts';
import {canonicalOf} from '../../../checkouts/canonical.ts';
import type {Checkouts} from '../../../checkouts/checkouts.ts';
import type {ProjectRow} from '../../../checkouts/projects.ts';
import {lineKey, type Line} from '../../target-watch.ts';
import {mainBranch} from './hook-source.ts';

/** The branches that hooks care about: a project's main branch, and the targets of its live agents. */
export class WatchedLines {
  readonly #stateFolder: string;
  readonly #agents: AgentTable;
  readonly #checkouts: Checkouts;
  /** By project. */
  readonly #mainLines = new Map<string, Line>();
  /** By checkout, so that the store is read once for each. */
  readonly #targets = new Map<string, Line>();

  constructor(stateFolder: string, agents: AgentTable, checkouts: Checkouts) {
    this.#stateFolder = stateFolder;
    this.#agents = agents;
    this.#checkouts = checkouts;
  }

  /** It answers from memory. */
  all(): Line[] {
    return [...this.#mainLines.keys()].flatMap((project) => this.of(project));
  }

  of(project: string): Line[] {
    const main = this.#mainLines.get(project);
    if (!main) return [];
    const live = this.#agents.unfinished().filter((agent) => agent.project === project && !hasEnded(agent.state));
    const targets = live.map(({checkout_id: id}) => this.#targetOf(id));
    const lines = [main, ...targets.filter(({canonical}) => canonical === main.canonical)];
    return [...new Map(lines.map((line) => [lineKey(line), line])).values()];
  }

  isMain(project: string, line: Line): boolean {
    const main = this.#mainLines.get(project);
    return main !== undefined && lineKey(main) === lineKey(line);
  }

  async watch(project: ProjectRow): Promise<void> {
    const {id, remote} = project;
    const canonical = canonicalOf(this.#stateFolder, project);
    const target = await mainBranch(project, canonical);
    this.#mainLines.set(id, {canonical, remote, target});
  }

  keepOnly(projects: readonly ProjectRow[]): void {
    // A repository may have moved.
    this.#targets.clear();
    for (const [name, line] of this.#mainLines) {
      if (!projects.some(({id, remote}) => id === name && remote === line.remote)) this.#mainLines.delete(name);
    }
  }

  #targetOf(id: string): Line {
    const {canonical, remote, target} = this.#targets.get(id) ?? this.#checkouts.get(id);
    const line = {canonical, remote, target};
    this.#targets.set(id, line);
    return line;
  }
}

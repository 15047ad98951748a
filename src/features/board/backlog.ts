import type {Logger} from 'pino';
import type {Store} from '../../platform/store/store.ts';
import type {Projects} from '../checkouts/projects.ts';
import type {Rulebook} from './rulebook.ts';

const ON_A_BOARD = `SELECT project FROM bead_counts WHERE status != 'closed' AND count > 0
  UNION SELECT project FROM agents WHERE team_role IS NOT NULL AND state NOT IN ('completed', 'discarded')`;

interface Needs {
  store: Store;
  log: Logger;
  projects: Projects;
  rulebook: Rulebook;
  lookOver: (project: string) => void;
}

/** Now and then, reads each board's settings again and has it looked over. A fleet with no board has no timer. */
export class Backlog {
  readonly #needs: Needs;
  #timer: NodeJS.Timeout | undefined;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  check = (): void => {
    const {rulebook, lookOver, log} = this.#needs;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const project of this.#inUse()) {
      rulebook.read(project).then(
        () => lookOver(project),
        (err: unknown) => log.error({err, project}, "a board's settings could not be read"),
      );
    }
    this.plan();
  };

  /** Sets the timer, unless it is set. */
  plan(): void {
    if (this.#timer) return;
    const seconds = this.#inUse().map((project) => this.#needs.rulebook.of(project).turns.backlog_secs);
    if (seconds.length > 0) this.#timer = setTimeout(this.check, Math.min(...seconds) * 1000);
  }

  /** A trusted project may have roles in its own file. */
  #inUse(): string[] {
    const {store, projects, rulebook} = this.#needs;
    const withRoles = projects
      .all()
      .filter(({id, trusted}) => projects.isAtHome(id) && (trusted || rulebook.of(id).roles.size > 0));
    const withWork = store.all<{project: string}>(ON_A_BOARD);
    return [...new Set([...withRoles.map(({id}) => id), ...withWork.map(({project}) => project)])];
  }
}

import type {HookEvent} from '../../../../../daemon-client/catalog/upkeep.ts';
import {messageOf} from '../../../../../daemon-client/errors.ts';
import {count} from '../../../../../daemon-client/text.ts';
import type {HookAction} from '../../../../platform/config/hooks-schema.ts';
import {redactKeys} from '../../../../platform/guard/redact-keys.ts';
import {KeyedQueue} from '../../../../platform/process/keyed-queue.ts';
import type {AgentTable} from '../../../agents/agent-table.ts';
import type {Projects} from '../../../checkouts/projects.ts';
import type {Foundation} from '../../../feature.ts';
import type {Mailbox} from '../../../messages/mailbox.ts';
import {post, runProgram, type Firing} from './actions.ts';

/** A push of a repository's whole history of tags must not keep a project's hooks busy for days. */
const LONGEST_BACKLOG = 1000;

interface JobRow {
  id: number;
  project: string;
  /** A `HookEvent` and a `HookAction`, as JSON. */
  event: string;
  action: string;
  needs_trust: number;
  started: number;
}

export interface Job {
  event: HookEvent;
  action: HookAction;
  /** It comes from the repository's own file. */
  needsTrust: boolean;
}

interface Needs {
  foundation: Foundation;
  projects: Projects;
  agents: AgentTable;
  mailbox: Mailbox;
}

/** The actions that are due, stored until they are done. Those of one project run in order, and none runs twice. */
export class Jobs {
  readonly #needs: Needs;
  readonly #turns = new KeyedQueue();

  /** What an earlier daemon left goes first. */
  constructor(needs: Needs) {
    this.#needs = needs;
    for (const row of needs.foundation.store.all<JobRow>('SELECT * FROM hook_jobs ORDER BY id')) this.#schedule(row);
  }

  /** Call it in the transaction that notes the change. */
  add(project: string, jobs: readonly Job[]): void {
    const {store, feed} = this.#needs.foundation;
    const room = Math.max(0, LONGEST_BACKLOG - this.#turns.length(project));
    for (const {event, action, needsTrust} of jobs.slice(0, room)) {
      const sql = 'INSERT INTO hook_jobs VALUES (NULL, ?, ?, ?, ?, 0) RETURNING *';
      const rows = store.all<JobRow>(sql, project, JSON.stringify(event), JSON.stringify(action), Number(needsTrust));
      store.afterCommit(() => rows.forEach((row) => this.#schedule(row)));
    }
    if (jobs.length <= room) return;
    const dropped = `${count(jobs.length - room, 'hook')} dropped, because ${LONGEST_BACKLOG} already wait`;
    feed.append('hook.failed', `project ${project}: ${dropped}`, {project});
  }

  #schedule(row: JobRow): void {
    const work = () =>
      this.#perform(row).catch((error: unknown) => this.#finish(row, 'hook.failed', `failed: ${messageOf(error)}`));
    this.#turns.run(row.project, work).catch((err: unknown) => {
      this.#needs.foundation.log.error({err}, "a hook's outcome could not be stored");
    });
  }

  async #perform(row: JobRow): Promise<void> {
    const {foundation, projects, agents, mailbox} = this.#needs;
    if (row.started) throw new Error('the daemon stopped while it ran, and it is not run again');
    const project = projects.get(row.project);
    if (row.needs_trust && !project.trusted) throw new Error('the project is no longer trusted');

    const firing: Firing = {project, ...parsed(row)};
    if (firing.action.action === 'notify_agent' || firing.action.action === 'broadcast') {
      return foundation.store.transaction(() => this.#finish(row, 'hook.fired', post(firing, agents, mailbox)));
    }
    foundation.store.run('UPDATE hook_jobs SET started = 1 WHERE id = ?', row.id);
    this.#finish(row, 'hook.fired', await runProgram(firing, foundation.stateFolder));
  }

  #finish(row: JobRow, kind: 'hook.fired' | 'hook.failed', outcome: string): void {
    const {store, feed} = this.#needs.foundation;
    const {event, action} = parsed(row);
    const cause = event.tag ?? `${event.branch} at ${event.commit_sha.slice(0, 7)}`;
    const text = `project ${row.project}: ${event.event} (${cause}): ${action.action} ${redactKeys(outcome)}`;
    store.transaction(() => {
      store.run('DELETE FROM hook_jobs WHERE id = ?', row.id);
      feed.append(kind, text, {project: row.project});
    });
  }
}

function parsed({event, action}: JobRow): Pick<Firing, 'event' | 'action'> {
  return {event: JSON.parse(event) as HookEvent, action: JSON.parse(action) as HookAction};
}

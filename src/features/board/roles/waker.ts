import {isActive} from '../../../../daemon-client/states.ts';
import type {RoleRules} from '../../../platform/config/board-rules.ts';
import type {Store} from '../../../platform/store/store.ts';
import {isDue, secondsAfter} from '../../../platform/time.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {Mailbox} from '../../messages/mailbox.ts';
import type {Listing} from '../beads/listing.ts';
import {READY} from '../beads/rows.ts';
import type {Rulebook} from '../rulebook.ts';
import type {Crew} from './crew.ts';
import type {Letters} from './letters.ts';
import {findSleep, interrupt} from './sleeper.ts';
import {wakeText} from './wording.ts';

export const WAKE_TOPIC = 'wake';
const LOOK_FOR_SLEEP_MS = 1000;

/** What a run of a role's agent has been woken for. */
interface Wake {
  run_id: string;
  offered: number;
  letter: number;
  at: string;
}

interface Needs {
  stateFolder: string;
  store: Store;
  agents: AgentTable;
  mailbox: Mailbox;
  rulebook: Rulebook;
  listing: Listing;
  letters: Letters;
  crew: Crew;
}

/** Wakes the roles that live in a pane: once for each piece of news, however many pieces come at a time. */
export class Waker {
  readonly #needs: Needs;
  /** By agent: the message in its mailbox for which its sleep was last cut short. */
  readonly #rousedFor = new Map<string, string>();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** Resolves to how soon it should be asked again, if time alone can change the answer. */
  async wake(project: string, role: RoleRules): Promise<number | undefined> {
    const {stateFolder, agents, mailbox, rulebook, crew} = this.#needs;
    const agent = crew.ownOf(project, role.name);
    if (!agent || agent.driver || agent.intent || !(isActive(agent.state) || agent.state === 'dormant'))
      return undefined;

    const last = this.#lastWake(agent);
    const news = this.#newsFor(agent, role);
    const msUntil = (seconds: number) =>
      isDue(secondsAfter(Date.parse(last.at), seconds), seconds, Date.now())
        ? 0
        : Date.parse(last.at) + seconds * 1000 - Date.now();
    const hasNews = news.offered > last.offered || news.letter > last.letter;
    const loopsItself = role.lifecycle === 'self-loop' && agent.type === 'command';
    const nextRoundMs = role.lifecycle === 'self-loop' && !loopsItself ? msUntil(role.interval_secs) : undefined;

    const mail = mailbox.head(agent.id)?.id;
    const hasMail = mail !== undefined && mail !== this.#rousedFor.get(agent.id);
    const maySleep = role.lifecycle === 'self-loop' && (loopsItself || agent.activity === 'working');
    if (maySleep && (hasNews || hasMail)) {
      const pid = await findSleep(stateFolder, agent, agents.runOf(agent.id));
      if (pid === undefined || !interrupt(pid)) return LOOK_FOR_SLEEP_MS;
      if (mail) this.#rousedFor.set(agent.id, mail);
      // Only a loop of its own is sure to look at the board next.
      if (loopsItself) this.#record(agent, news, 'is woken from its sleep');
      return undefined;
    }
    if (!hasNews && nextRoundMs !== 0) return nextRoundMs;

    // Its turn's end brings this back. By then it may have found the work itself.
    const isReady =
      agent.activity === 'idle' ||
      agent.state === 'dormant' ||
      (agent.type === 'command' && agent.activity === 'unknown');
    if (!isReady || mailbox.isFull(agent.id)) return undefined;
    const gapMs = last.isFirst ? 0 : msUntil(rulebook.of(project).turns.wake_gap_secs);
    if (gapMs > 0) return gapMs;
    agents.together(() => {
      mailbox.post(agent.id, {kind: 'wake', sender: 'caco', body: wakeText(role, news), topic: WAKE_TOPIC});
      this.#record(agent, news, 'is woken by a message');
    });
    return role.lifecycle === 'self-loop' ? role.interval_secs * 1000 : undefined;
  }

  /** Whether there is work that the agent has not been woken for. */
  isOwedWake(agent: AgentRow, role: RoleRules): boolean {
    const [last, news] = [this.#lastWake(agent), this.#newsFor(agent, role)];
    return news.offered > last.offered || news.letter > last.letter;
  }

  /** A new run has been told of nothing. */
  #lastWake({id, run_id: runId}: AgentRow): Wake & {isFirst: boolean} {
    const {store, agents} = this.#needs;
    const wake = store.get<Wake>('SELECT * FROM role_wakes WHERE id = ? AND run_id = ?', id, runId);
    return {...(wake ?? {run_id: runId, offered: 0, letter: 0, at: agents.runOf(id).requested_at}), isFirst: !wake};
  }

  #newsFor({project}: AgentRow, {name, queues}: RoleRules) {
    const {store, listing, letters} = this.#needs;
    const sql = `SELECT coalesce(max(offered), 0) AS offered FROM beads WHERE project = ? AND queue = ? AND ${READY}`;
    const offers = queues.map((queue) => store.get<{offered: number}>(sql, project, queue)?.offered ?? 0);
    const {unread, newest} = letters.count(project, name);
    return {offered: Math.max(0, ...offers), letter: newest, ready: listing.countReady(project, queues), unread};
  }

  #record(agent: AgentRow, {offered, letter}: Pick<Wake, 'offered' | 'letter'>, news: string): void {
    const {store, agents} = this.#needs;
    const last = this.#lastWake(agent);
    const wake = [
      agent.run_id,
      Math.max(offered, last.offered),
      Math.max(letter, last.letter),
      new Date().toISOString(),
    ];
    agents.together(() => {
      store.run('INSERT OR REPLACE INTO role_wakes VALUES (?, ?, ?, ?, ?)', agent.id, ...wake);
      agents.tell(agent, 'role.woken', news);
    });
  }
}

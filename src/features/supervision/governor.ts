import {EventEmitter} from 'node:events';
import type {Incident} from '../../../daemon-client/records/health.ts';
import {isActive} from '../../../daemon-client/states.ts';
import type {LiveConfig} from '../../platform/config/config-file.ts';
import {cliOf} from '../../platform/runtimes/index.ts';
import type {Feed} from '../../platform/store/feed.ts';
import type {Store} from '../../platform/store/store.ts';
import {newId, type AgentTable, type QueuedAgent} from '../agents/agent-table.ts';
import type {Mailbox} from '../messages/mailbox.ts';
import {nextMove, openCourse, type Course, type Member} from './incident.ts';

const TRY_AGAIN = 'Your provider limited your last request. Try it again, and carry on.';

interface IncidentRow extends Pick<Incident, 'id' | 'provider' | 'opened_at'> {
  /** A `Course`, as JSON. */
  course: string;
}

interface Needs {
  store: Store;
  feed: Feed;
  config: LiveConfig;
  agents: AgentTable;
  mailbox: Mailbox;
}

/** Agents that share a limit: those of one CLI, of one of pi's providers, or of one profile's command. */
function providerOf({type, model, profile}: Pick<QueuedAgent, 'type' | 'model' | 'profile'>): string {
  if (type === 'command') return `command/${profile}`;
  return cliOf(type) === 'pi' && model?.includes('/') ? `pi/${model.split('/')[0]}` : cliOf(type);
}

/** Treats a provider's rate limit as one incident, however many agents meet it. */
export class Governor extends EventEmitter<{changed: []}> {
  readonly #needs: Needs;
  #rows: IncidentRow[] | undefined;

  constructor(needs: Needs) {
    super();
    this.#needs = needs;
  }

  incidents(): Incident[] {
    return this.#all().map(({course, ...row}) => {
      const {status, next_at} = JSON.parse(course) as Course;
      return {...row, status, next_at};
    });
  }

  /** Says why a queued agent may not start yet. */
  gate = (agent: QueuedAgent): string | undefined => {
    const row = this.#all().find(({provider}) => provider === providerOf(agent));
    if (!row || (JSON.parse(row.course) as Course).released.includes(agent.id)) return undefined;
    return `held until the rate limit of ${row.provider} lifts`;
  };

  tick(): void {
    const {agents, config} = this.#needs;
    const policy = config.current.governor;
    const limited = agents.unfinished().filter(({state, diagnosis}) => diagnosis === 'rate_limited' && isActive(state));
    for (const row of this.#all()) {
      if (policy.enabled) this.#advance(row);
      else this.#close(row, 'the governor is off');
    }
    for (const provider of policy.enabled ? new Set(limited.map(providerOf)) : []) {
      if (this.#all().some((row) => row.provider === provider)) continue;
      const ids = limited.filter((agent) => providerOf(agent) === provider).map(({id}) => id);
      this.#open(provider, openCourse(ids, policy, Date.now()));
    }
  }

  #advance(row: IncidentRow): void {
    const {store, feed, config, agents, mailbox} = this.#needs;
    const ofProvider = agents.unfinished().filter((agent) => providerOf(agent) === row.provider);
    const members = ofProvider
      .filter(({state}) => isActive(state))
      .map(({id, diagnosis, activity}): Member => ({
        id,
        isLimited: diagnosis === 'rate_limited',
        hasGivenUp: activity !== 'working' && !mailbox.addressees.has(id),
      }));
    const queued = ofProvider.filter(({state}) => state === 'pending').map(({id}) => id);

    const before = JSON.parse(row.course) as Course;
    const {course, wake} = nextMove(before, members, queued, config.current.governor, Date.now());
    if (!course) return this.#close(row, 'every agent has been let go');
    if (JSON.stringify(course) === row.course) return;
    this.#change(() => {
      store.update('incidents', row.id, {course: JSON.stringify(course)});
      if (wake) mailbox.post(wake, {kind: 'nudge', sender: 'caco', body: TRY_AGAIN});
      if (course.status === before.status) return;
      const news = course.status === 'lifting' ? 'has lifted, so agents go on one by one' : 'is back';
      feed.append(`provider.${course.status}`, `The rate limit of ${row.provider} ${news}`);
    });
  }

  #open(provider: string, course: Course): void {
    const {store, feed} = this.#needs;
    this.#change(() => {
      store.insert('incidents', {
        id: newId(),
        provider,
        course: JSON.stringify(course),
        opened_at: new Date().toISOString(),
      });
      feed.append('provider.limited', `${provider} is rate limited, so its new agents are held`);
    });
  }

  #close({id, provider}: IncidentRow, why: string): void {
    const {store, feed} = this.#needs;
    this.#change(() => {
      store.run('DELETE FROM incidents WHERE id = ?', id);
      feed.append('provider.recovered', `The incident of ${provider} is over: ${why}`);
    });
  }

  #all(): IncidentRow[] {
    return (this.#rows ??= this.#needs.store.all<IncidentRow>('SELECT * FROM incidents ORDER BY rowid'));
  }

  #change(write: () => void): void {
    this.#needs.store.transaction(write);
    this.#rows = undefined;
    this.emit('changed');
  }
}

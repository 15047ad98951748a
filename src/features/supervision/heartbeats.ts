import {isPi} from '../../../daemon-client/pi-types.ts';
import type {Heartbeat} from '../../../daemon-client/records/health.ts';
import type {LiveConfig} from '../../platform/config/config-file.ts';
import type {Config} from '../../platform/config/schema.ts';
import type {HeartbeatSettings} from '../../platform/config/supervision-schema.ts';
import type {Store} from '../../platform/store/store.ts';
import {isDue, secondsAfter} from '../../platform/time.ts';
import {agentFiles} from '../agents/agent-files.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import {savedEnvironmentIfAny} from '../agents/environment.ts';
import {declarationOf} from '../agents/declarations.ts';
import type {AgentRow} from '../agents/rows.ts';
import {offerHeartbeat} from '../messages/folder-route.ts';
import type {Mailbox} from '../messages/mailbox.ts';
import {heartbeatSetting, type HeartbeatSetting} from './heartbeat-setting.ts';
import {RECEIPT_ONLY, tickOutcome, whySuppressed} from './heartbeat-tick.ts';

const NODE = 'node';
const TOPIC = 'heartbeat';

interface HeartbeatRow {
  /** An agent's, or `NODE`. */
  id: string;
  enabled: number | null;
  /** The next tick is one interval after this. It is null while the heartbeat is suppressed. */
  counted_from: string | null;
  last_at: string | null;
  last_outcome: string | null;
}

interface Needs {
  stateFolder: string;
  store: Store;
  config: LiveConfig;
  agents: AgentTable;
  mailbox: Mailbox;
}

/** Wakes agents on a timer. */
export class Heartbeats {
  /** Each feature that knows of a condition says here whether it holds. */
  readonly conditions = new Map<HeartbeatSetting['conditions'][number], (agent: AgentRow) => boolean>();
  /** Each may add a line to a heartbeat that reaches its agent. */
  readonly reminders: ((agent: AgentRow) => string | undefined)[] = [];
  readonly #needs: Needs;
  readonly #rows: Map<string, HeartbeatRow>;
  /** Each tick asks for every agent's setting, which holds until its row, the config or a switch changes. */
  #known = new WeakMap<AgentRow, {config: Config; setting: HeartbeatSetting}>();

  constructor(needs: Needs) {
    this.#needs = needs;
    this.#rows = new Map(needs.store.all<HeartbeatRow>('SELECT * FROM heartbeats').map((row) => [row.id, row]));
  }

  settingOf(agent: AgentRow | undefined): HeartbeatSetting {
    const config = this.#needs.config.current;
    const known = agent && this.#known.get(agent);
    if (known?.config === config) return known.setting;

    const own = agent && {
      project: agent.project,
      profile: JSON.parse(agent.profile_heartbeat) as HeartbeatSettings,
      declaration: declarationOf(config, agent)?.heartbeat,
      agentSwitch: this.#switchOf(agent.id),
    };
    const setting = heartbeatSetting(config, {...own, nodeSwitch: this.#switchOf(NODE)});
    if (agent) this.#known.set(agent, {config, setting});
    return setting;
  }

  /** Without an agent, for the node. */
  switch(agent: AgentRow | undefined, enabled: boolean): void {
    this.#save(agent?.id ?? NODE, {enabled: Number(enabled)});
    this.#known = new WeakMap();
    this.tick();
  }

  status(agent: AgentRow | undefined): Heartbeat {
    const setting = this.settingOf(agent);
    const {enabled, source, interval_secs: interval, conditions} = setting;
    const row = agent && this.#rows.get(agent.id);
    const suppressed = agent ? whySuppressed(setting, agent) : null;
    const countedFrom = row?.counted_from ? Date.parse(row.counted_from) : Date.now();
    return {
      ...{agent_id: agent?.id ?? null, agent_name: agent?.name ?? null},
      ...{enabled, source, interval_secs: interval, conditions, suppressed},
      next_at: agent && !suppressed ? secondsAfter(countedFrom, interval) : null,
      last_at: row?.last_at ?? null,
      last_outcome: row?.last_outcome ?? null,
    };
  }

  /** pi's extension has recorded a heartbeat. */
  noteReceipt(id: string): void {
    if (this.#rows.get(id)?.last_outcome === RECEIPT_ONLY)
      this.#save(id, {last_outcome: `${RECEIPT_ONLY}, and recorded it`});
  }

  tick(): void {
    const now = new Date();
    for (const agent of this.#needs.agents.unfinished()) {
      const setting = this.settingOf(agent);
      const countedFrom = this.#rows.get(agent.id)?.counted_from;
      if (whySuppressed(setting, agent)) {
        if (countedFrom) this.#rest(agent);
      } else if (!countedFrom) this.#save(agent.id, {counted_from: now.toISOString()});
      else if (
        isDue(secondsAfter(Date.parse(countedFrom), setting.interval_secs), setting.interval_secs, now.getTime())
      ) {
        this.#beat(agent, setting, now.toISOString());
      }
    }
  }

  #beat(agent: AgentRow, setting: HeartbeatSetting, at: string): void {
    const {stateFolder, store, agents, mailbox} = this.#needs;
    const environment = isPi(agent.type) ? savedEnvironmentIfAny(agentFiles(stateFolder, agent)) : {};
    const {outcome, body, isReceipt} = tickOutcome(setting, {
      ...agent,
      met: setting.conditions.filter((name) => this.conditions.get(name)?.(agent)),
      isLastWaiting: mailbox.waitingOn(agent.id, TOPIC) !== undefined,
      piPrompt: environment.CACO_PI_HEARTBEAT_PROMPT,
    });
    store.transaction(() => {
      this.#save(agent.id, {counted_from: at, last_at: at, last_outcome: outcome});
      if (!body) return;
      const lines = [body, ...this.reminders.flatMap((remind) => remind(agent) ?? [])];
      mailbox.post(agent.id, {kind: 'heartbeat', sender: 'caco', body: lines.join('\n'), topic: TOPIC});
    });
    if (isReceipt) offerHeartbeat(stateFolder, agent, agents.runOf(agent.id));
  }

  /** A heartbeat that still waits would arrive after it was switched off. */
  #rest({id}: AgentRow): void {
    const {mailbox} = this.#needs;
    const waiting = mailbox.waitingOn(id, TOPIC);
    if (waiting?.status === 'queued')
      mailbox.settle(waiting, {status: 'undelivered', reason: 'the heartbeat was suppressed'});
    this.#save(id, {counted_from: null});
  }

  #switchOf(id: string): boolean | undefined {
    const enabled = this.#rows.get(id)?.enabled ?? null;
    return enabled === null ? undefined : Boolean(enabled);
  }

  #save(id: string, change: Partial<HeartbeatRow>): void {
    const blank = {id, enabled: null, counted_from: null, last_at: null, last_outcome: null};
    const row = {...blank, ...this.#rows.get(id), ...change};
    const values = [id, row.enabled, row.counted_from, row.last_at, row.last_outcome];
    this.#needs.store.run('INSERT OR REPLACE INTO heartbeats VALUES (?, ?, ?, ?, ?)', ...values);
    this.#rows.set(id, row);
  }
}

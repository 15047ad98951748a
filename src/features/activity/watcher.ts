import {EventEmitter} from 'node:events';
import {isActive} from '../../../daemon-client/states.ts';
import type {LiveConfig} from '../../platform/config/config-file.ts';
import {redactSecrets} from '../../platform/guard/redact.ts';
import type {Hosts} from '../../platform/hosts/hosts.ts';
import type {PaneHandle} from '../../platform/hosts/terminal-host.ts';
import {KeyedQueue} from '../../platform/process/keyed-queue.ts';
import {systemTable} from '../../platform/process/process-tree.ts';
import {cliOf} from '../../platform/runtimes/index.ts';
import type {Report} from '../../platform/runtimes/runtime.ts';
import {readScreen} from '../../platform/screens/read-screen.ts';
import type {Reading} from '../../platform/screens/reading.ts';
import type {ScreenRule} from '../../platform/screens/rule.ts';
import {agentFiles} from '../agents/agent-files.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import {setCondition} from '../agents/condition.ts';
import {hasPane, type AgentRow} from '../agents/rows.ts';
import {paneOf, unlessHostError} from '../agents/run-output.ts';
import {judge, type Judgement} from './judge.ts';
import {RunView} from './run-view.ts';
import {unmergedFiles} from './unmerged.ts';

/** One fresh look at an agent. */
export interface Sight {
  judgement: Judgement;
  reading: Reading;
  pane: PaneHandle;
}

interface Needs {
  stateFolder: string;
  config: LiveConfig;
  agents: AgentTable;
  hosts: Hosts;
}

/** Judges each live agent from its hooks, its screen and its process, and records the verdict. It touches no agent. */
export class Watcher extends EventEmitter<{judged: [id: string, judgement: Judgement]; turnEnded: [id: string]}> {
  readonly #needs: Needs;
  readonly #views = new Map<string, RunView>();
  readonly #judgements = new Map<string, Judgement>();
  readonly #looks = new KeyedQueue();

  constructor(needs: Needs) {
    super();
    this.#needs = needs;
    needs.agents.on('changed', (id) => {
      if (hasPane(needs.agents.runOf(id))) return;
      this.#views.delete(id);
      this.#judgements.delete(id);
    });
  }

  /** The last verdict on an agent that has a pane. */
  judgementOf(id: string): Judgement | undefined {
    return this.#judgements.get(id);
  }

  viewOf(agent: AgentRow): RunView {
    const known = this.#views.get(agent.id);
    if (known?.runId === agent.run_id) return known;
    const view = new RunView(agent, this.#needs.agents.runOf(agent.id), performance.now());
    this.#views.set(agent.id, view);
    return view;
  }

  hear(id: string, report: Report): void {
    const agent = this.#needs.agents.get(id);
    const view = this.viewOf(agent);
    this.#keepingSignal(agent, view, () => view.hear(report, performance.now()));
    this.judge(agent);
  }

  isLooking(id: string): boolean {
    return this.#looks.length(id) > 0;
  }

  /** Reads the screen now. It gives nothing if the agent has no pane, or its host does not answer. */
  look(id: string): Promise<Sight | undefined> {
    return this.#looks.run(id, async () => {
      const {agents, hosts, config, stateFolder} = this.#needs;
      const run = agents.runOf(id);
      const pane = paneOf(run);
      const {type} = agents.get(id);
      const reading = pane && (await readPane(hosts, pane, type, config.current.screen_rules[cliOf(type)]));
      const unmerged = await unmergedFiles(agentFiles(stateFolder, agents.get(id)).checkout);
      if (!pane || !reading || !hasPane(agents.runOf(id)) || agents.runOf(id).id !== run.id) return undefined;

      const agent = agents.get(id);
      const view = this.viewOf(agent);
      view.unmergedFiles = unmerged;
      this.#keepingSignal(agent, view, () => view.see(reading, performance.now()));
      return {judgement: this.judge(agent), reading, pane};
    });
  }

  /** Reads the states of the agents' own processes, all at once. */
  async feel(pids: ReadonlyMap<string, number>): Promise<void> {
    const {agents} = this.#needs;
    const before = new Map(agents.unfinished().map((agent) => [agent.id, agent]));
    const states = await systemTable.states([...pids.values()]);
    for (const agent of agents.unfinished()) {
      const pid = pids.get(agent.id);
      const earlier = before.get(agent.id);
      // What Caco itself has frozen or is ending is no symptom.
      const isLeftAlone = [earlier, agent].every((row) => row && isActive(row.state) && !row.intent);
      if (pid !== undefined && isLeftAlone) this.viewOf(agent).process = states.get(pid);
    }
  }

  judge(agent: AgentRow): Judgement {
    const {agents, config} = this.#needs;
    const view = this.viewOf(agent);
    const judgement = judge(view.facts(agent, config.current.agents.stale_after_secs * 1000, performance.now()));
    const endsTurn = judgement.hasEndedTurn && this.#isInTurn(agent);
    this.#judgements.set(agent.id, judgement);
    if (agent.state !== 'paused' && !agent.intent) {
      setCondition(agents, agent, judgement);
      this.emit('judged', agent.id, judgement);
    }
    if (endsTurn) this.emit('turnEnded', agent.id);
    return judgement;
  }

  /** An agent CLI that comes up idle has had no turn. A command tells of nothing before its first one ends. */
  #isInTurn({id, type, activity}: AgentRow): boolean {
    const last = this.#judgements.get(id) ?? {activity, hasEndedTurn: activity === 'idle'};
    return !last.hasEndedTurn && (last.activity !== 'unknown' || type === 'command');
  }

  #keepingSignal({id}: AgentRow, view: RunView, change: () => void): void {
    const {agents} = this.#needs;
    const before = view.signal;
    change();
    if (view.signal !== before) agents.updateRun(agents.runOf(id), {signal: JSON.stringify(view.signal)});
  }
}

export async function readPane(hosts: Hosts, pane: PaneHandle, type: AgentRow['type'], rules?: readonly ScreenRule[]) {
  const host = hosts.of(pane);
  if (host.read) return host.read(pane).catch(unlessHostError);
  const both = Promise.all([host.capture(pane, {history: 0, color: true}), host.title(pane)]);
  return both.then(([text, title]) => readScreen(type, {text: redactSecrets(text), title}, rules), unlessHostError);
}

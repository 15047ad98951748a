import {once} from 'node:events';
import type {Logger} from 'pino';
import {messageOf, Refusal} from '../../../../daemon-client/errors.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import type {LiveConfig} from '../../../platform/config/config-file.ts';
import type {Store} from '../../../platform/store/store.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import type {Projects} from '../../checkouts/projects.ts';
import type {AgentTable} from '../agent-table.ts';
import type {Lifecycle} from '../lifecycle.ts';
import {freeName} from '../naming.ts';
import {isEnding, type AgentRow} from '../rows.ts';
import {namesInUse, storeAgent} from '../spawn.ts';
import type {Starter} from '../starter.ts';
import type {Turns} from '../turns.ts';
import type {LineageSource, LineageTable} from './lineage-table.ts';
import {orderOf, planSuccessor, type Differences, type Order} from './successor-order.ts';

/** Leaves room in a name for `-old` and a number. */
const LONGEST_STEM = 54;

export interface Recreation {
  source: LineageSource;
  reason?: string | undefined;
  /** A repeat makes no second successor. */
  requestId?: string | undefined;
  differences?: Differences;
  /** By default it is launched, unless the agent was stopped or discarded. */
  launch?: boolean;
}

interface Needs {
  stateFolder: string;
  config: LiveConfig;
  store: Store;
  log: Logger;
  agents: AgentTable;
  projects: Projects;
  checkouts: Checkouts;
  lineage: LineageTable;
  lifecycle: Lifecycle;
  starter: Starter;
  turns: Turns;
}

/**
 * Puts a fresh agent in another's place. One transaction stores the successor, gives it the name and orders the
 * predecessor to stop. A row in `takeovers` holds the successor back until it has.
 */
export class Recreator {
  /** Each may give the order for an agent's successor, in place of the one that made the agent. */
  readonly declarations: ((agent: AgentRow) => Order | undefined)[] = [];
  /** Whether a checkout has work that is nowhere else. A higher feature can tell, and in doubt it has. */
  holdsWork: (checkoutId: string) => Promise<boolean> = () => Promise.resolve(true);
  readonly #needs: Needs;
  /** The predecessor of each successor that has a row in `takeovers`. */
  readonly #takeovers: Map<string, string>;
  readonly #finishing = new Set<string>();

  constructor(needs: Needs) {
    this.#needs = needs;
    const rows = needs.store.all<{id: string; predecessor_id: string}>('SELECT * FROM takeovers');
    this.#takeovers = new Map(rows.map((row) => [row.id, row.predecessor_id]));
    needs.agents.on('changed', () => this.finishTakeovers());
    needs.starter.gates.push(({id}) => {
      const predecessor = this.#takeovers.get(id);
      return predecessor && `waiting for its predecessor ${predecessor} to stop`;
    });
  }

  /** Resolves to the successor's ID as soon as it is stored. The rest happens even if this daemon dies. */
  async recreate(id: string, wanted: Recreation): Promise<string> {
    const {stateFolder, config, agents, projects, checkouts, lineage, lifecycle, log} = this.#needs;
    const [earlier] = wanted.requestId === undefined ? [] : agents.where('request_id = ?', wanted.requestId);
    if (earlier) return earlier.id;

    const before = this.#recreatable(id);
    const declared = this.declarations.map((declare) => declare(before)).find(Boolean);
    const first = declared ?? orderOf(stateFolder, before, checkouts.get(before.checkout_id));
    const surroundings = {stateFolder, config: config.current, projects};
    const differences = wanted.differences ?? {};
    const isAsDeclared = declared && !(differences.type ?? differences.command ?? differences.profile);
    const {order, plan} = await planSuccessor(isAsDeclared ? undefined : before, first, differences, surroundings);

    const agent = this.#recreatable(id);
    const isLaunched = wanted.launch ?? (agent.state !== 'stopped' && agent.state !== 'discarded');
    const isSameKind = plan.type === agent.type && plan.profile.name === agent.profile;
    const successor = agents.together(() => {
      const name = this.#vacateName(agent);
      const successor = storeAgent({...order, name}, plan, wanted.requestId, {...surroundings, agents, checkouts});
      agents.update(successor, {persistent: agent.persistent, muted: agent.muted, comparison: agent.comparison});
      if (!isLaunched) this.#keepStopped(successor, agent);
      if (!hasEnded(agent.state)) agents.update(id, {intent: 'stop', intent_reason: `${successor} takes its place`});

      const usual = isSameKind ? 'on request' : `by ${plan.type} with the profile ${plan.profile.name}`;
      const transition = isSameKind ? 'recreate' : 'replace';
      lineage.record({transition, from: id, to: successor, source: wanted.source, reason: wanted.reason || usual});
      agents.tell(agent, 'agent.recreated', `is ${transition}d as ${successor}`);
      this.#needs.store.insert('takeovers', {id: successor, predecessor_id: id});
      return successor;
    });
    this.#takeovers.set(successor, id);
    lifecycle.end(id, 'stop').catch((err: unknown) => log.warn({err, agent: id}, 'a predecessor could not be stopped'));
    this.finishTakeovers();
    return successor;
  }

  /** Resolves when the successor is no longer held back, and refuses if its predecessor would not stop. */
  async untilTakenOver(successor: string): Promise<void> {
    const {agents} = this.#needs;
    for (let id = this.#takeovers.get(successor); id; id = this.#takeovers.get(successor)) {
      const {name, state, intent} = agents.get(id);
      if (!hasEnded(state) && !intent) {
        throw new Refusal('agent_stop_failed', `${name} would not stop, so its successor waits`, {
          guidance: `See \`caco agent status ${id}\`, and stop it again.`,
        });
      }
      await once(agents, 'changed');
    }
  }

  /** Goes on with each takeover whose predecessor has stopped. */
  finishTakeovers(): void {
    const {agents, turns} = this.#needs;
    for (const [successor, predecessor] of this.#takeovers) {
      if (this.#finishing.has(successor) || !isAtRest(agents.get(predecessor))) continue;
      this.#finishing.add(successor);
      turns.inBackground(successor, () =>
        this.#finish(successor, predecessor).finally(() => this.#finishing.delete(successor)),
      );
    }
  }

  async #finish(successor: string, predecessor: string): Promise<void> {
    const {store, agents, checkouts, starter} = this.#needs;
    const {state, checkout_id: checkout} = agents.get(successor);
    if (state === 'stopped') {
      const warnings = await checkouts
        .make(checkout, new AbortController().signal)
        .catch((error: unknown) => [`Its checkout could not be made yet: ${messageOf(error)}`]);
      for (const warning of warnings) agents.warn(successor, warning);
    }
    const hasWork = await this.holdsWork(agents.get(predecessor).checkout_id).catch(() => true);

    const old = agents.get(predecessor);
    if (!isAtRest(old)) return;
    this.#takeovers.delete(successor);
    agents.together(() => {
      store.run('DELETE FROM takeovers WHERE id = ?', successor);
      const isKept = hasWork && old.state !== 'discarded';
      const reason = `${successor} took its place; ${isKept ? 'its work has not landed' : 'it can be restored'}`;
      agents.changeState(predecessor, isKept ? old.state : 'discarded', reason);
      // Wakes whoever waits in `untilTakenOver`.
      agents.update(successor, {});
    });
    starter.admitQueue();
  }

  /** The agent, if it can be recreated just now. */
  #recreatable(id: string): AgentRow {
    const {agents, lineage, starter} = this.#needs;
    const agent = agents.get(id);
    if (starter.closed) throw new Refusal('daemon_stopping', 'The fleet is going down', {guidance: 'Run `caco up`.'});

    const last = lineage.successionsOf(id).findLast(({transition}) => ['recreate', 'replace'].includes(transition));
    if (last && last.at >= agents.runOf(id).requested_at) {
      throw new Refusal('agent_invalid_state', `${agent.name} has already been ${last.transition}d`, {
        guidance: `Its successor is ${last.to_agent_id}.`,
        successor: last.to_agent_id,
      });
    }
    if (isEnding(agent)) {
      const guidance = 'Try again when it has stopped.';
      throw new Refusal('agent_stop_in_progress', `${agent.name} is being stopped`, {guidance});
    }
    if (this.#takeovers.has(id)) {
      const guidance = 'Wait a moment and try again.';
      throw new Refusal('agent_lifecycle_backpressured', `${agent.name} is still being recreated`, {guidance});
    }
    return agent;
  }

  /** Returns the name for the successor. Another agent may have taken that of a discarded one. */
  #vacateName({id, name, project}: AgentRow): string {
    const {agents} = this.#needs;
    const taken = namesInUse(agents, project, id);
    const oldName = freeName(`${[...name].slice(0, LONGEST_STEM).join('')}-old`, taken);
    agents.update(id, {name: oldName, persistent: null, resume_on_up: 0});
    return freeName(name, taken);
  }

  #keepStopped(id: string, predecessor: AgentRow): void {
    const {agents} = this.#needs;
    agents.updateRun(agents.runOf(id), {phase: 'ended', ended_at: new Date().toISOString()});
    const reason = 'recreated, and not launched; a resume launches it';
    agents.changeState(id, 'stopped', reason, {resume_on_up: predecessor.resume_on_up});
  }
}

function isAtRest({state, intent}: AgentRow): boolean {
  return hasEnded(state) && !intent;
}

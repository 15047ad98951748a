import type {ChildOutcome} from '../../../../daemon-client/records/child.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import {isDue, secondsAfter} from '../../../platform/time.ts';
import {readSignal} from '../../activity/signal.ts';
import type {AgentRow} from '../../agents/rows.ts';
import {isBeyondReach} from '../../messages/readiness.ts';
import type {Below} from '../below.ts';
import {hasLostParent} from '../children.ts';
import {ASK, ChildFiles, RESULT} from './child-files.ts';
import {isAtWork, type ChildRow, type HerdTable} from './herd-table.ts';
import {isOnTheClock, nextStep, type Facts} from './next-step.ts';
import type {Outcomes} from './outcomes.ts';
import type {Questions} from './questions.ts';
import {CARRY_ON} from './wording.ts';

type Needs = Pick<Below, 'stateFolder' | 'config' | 'log' | 'agents' | 'lifecycle' | 'watcher' | 'mailbox'> & {
  herd: HerdTable;
  outcomes: Outcomes;
  questions: Questions;
};

/** What has been seen of a child since this daemon started. */
interface View {
  scene: string;
  since: number;
  hasResult: boolean;
}

const STOP_REASONS: Partial<Record<ChildOutcome, string>> = {
  timeout: 'its time ran out',
  no_result: 'it gave no report',
};

/** Compares each open child with its files, its agent and its parent. Recovery after a restart is just a visit. */
export class Shepherd {
  readonly #needs: Needs;
  readonly #views = new Map<string, View>();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  visitAll = (): void => {
    for (const {id} of this.#needs.herd.watched()) this.visit(id);
  };

  visit(id: string): void {
    const {agents, herd, log} = this.#needs;
    const find = () => herd.watched().find((child) => child.id === id);
    try {
      const open = find();
      if (open?.phase === 'open') this.#tend(agents.get(id), open);
      const closing = find();
      if (closing?.phase === 'closing') this.#finish(agents.get(id), closing);
    } catch (err) {
      log.error({err, agent: id}, 'a child could not be looked after');
    }
  }

  #tend(agent: AgentRow, child: ChildRow): void {
    const {agents, herd, outcomes} = this.#needs;
    if (isAtWork(child)) this.#follow(agent, child);

    const current = herd.watched().find(({id}) => id === agent.id);
    if (current?.phase !== 'open') return;
    const isOrphan = hasLostParent(agents, agent);
    if (!isAtWork(current) && (isOrphan || isBeyondReach(agent))) outcomes.close(agent, 'it has reported');
    else if (!isOrphan || current.outlives_parent) return;
    else if (current.outcome === 'blocked') herd.update(agent.id, {outlives_parent: 1});
    else outcomes.close(agent, 'its parent has ended');
  }

  #follow(agent: AgentRow, child: ChildRow): void {
    const {stateFolder, outcomes, questions} = this.#needs;
    const files = new ChildFiles(stateFolder, agent);
    files.retire(ASK, child.spent_ask);
    files.retire(RESULT, child.spent_result, `result-${child.round}.md`);
    if (child.run_id !== agent.run_id) this.#remind(agent, child);

    const facts = this.#factsOf(agent, child, files);
    const step = nextStep(facts);
    if (step.next === 'settle') {
      outcomes.settle(agent, {...step, question: step.outcome === 'blocked' ? facts.question : undefined});
    } else if (step.next === 'rescue') outcomes.rescue(agent, step.cause);
    else if (step.next === 'unblock') questions.unblock(agent, 'it no longer asks');
    else if (child.outcome === 'blocked') questions.escalateIfDue(agent, child);
    else this.#keepTime(agent, child);
  }

  #factsOf(agent: AgentRow, child: ChildRow, files: ChildFiles): Facts {
    const {config, agents, watcher, mailbox, questions} = this.#needs;
    const hasEndedTurn = agent.state === 'dormant' || Boolean(watcher.judgementOf(agent.id)?.hasEndedTurn);
    const hasMail = mailbox.addressees.has(agent.id);
    const scene = [
      agent.run_id,
      agent.activity,
      hasEndedTurn,
      hasMail,
      child.outcome,
      child.round,
      files.stamp(RESULT),
    ].join();
    let view = this.#views.get(agent.id);
    if (view?.scene !== scene) {
      view = {scene, since: performance.now(), hasResult: files.result(child.spent_result) !== undefined};
      this.#views.set(agent.id, view);
    }
    return {
      ...{agent, child, hasEndedTurn, hasMail, hasResult: view.hasResult},
      question: questions.of(agent, child),
      hasHadTurn: hasEndedTurn && Boolean(readSignal(agents.runOf(agent.id).signal).wasAnswered),
      calmMs: performance.now() - view.since,
      isOverdue: child.deadline !== null && isDue(child.deadline, child.left_ms / 1000, Date.now()),
      mayRescue: config.current.herd.rescue_secs > 0,
    };
  }

  #keepTime(agent: AgentRow, child: ChildRow): void {
    const {id, deadline, left_ms: leftMs} = child;
    const {herd} = this.#needs;
    if (isOnTheClock(agent, child) === (deadline !== null)) return;
    if (deadline === null) herd.update(id, {deadline: secondsAfter(Date.now(), leftMs / 1000)});
    else herd.update(id, {deadline: null, left_ms: Math.max(0, Date.parse(deadline) - Date.now())});
  }

  /** A resumed agent is told to wait for an instruction, and a child's is its task. */
  #remind({id, type, run_id: runId}: AgentRow, {outcome}: ChildRow): void {
    const {agents, herd, mailbox} = this.#needs;
    const {kind} = agents.runOf(id);
    agents.together(() => {
      herd.update(id, {run_id: runId});
      herd.note(id, kind);
      const isAdrift = kind === 'resume' && type !== 'command' && outcome === null && !mailbox.addressees.has(id);
      if (isAdrift) mailbox.post(id, {kind: 'nudge', sender: 'caco', body: CARRY_ON});
    });
  }

  #finish(agent: AgentRow, {id, outcome}: ChildRow): void {
    const {agents, herd, lifecycle, log} = this.#needs;
    if (agent.intent) return;
    if (isBeyondReach(agent)) {
      this.#views.delete(id);
      return agents.together(() => {
        herd.update(id, {phase: 'closed'});
        herd.note(id, 'closed', `it is ${agent.state}`);
      });
    }
    if (outcome === 'done' && !hasEnded(agent.state)) {
      return lifecycle.complete(id, 'it has reported', () => Promise.resolve());
    }
    lifecycle
      .end(id, 'stop', {reason: (outcome && STOP_REASONS[outcome]) ?? 'it was closed'})
      .catch((err: unknown) => log.warn({err, agent: id}, 'a child could not be closed'));
  }
}

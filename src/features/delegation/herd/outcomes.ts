import type {ChildOutcome} from '../../../../daemon-client/records/child.ts';
import {oneLine} from '../../../../daemon-client/text.ts';
import {secondsAfter} from '../../../platform/time.ts';
import type {AgentRow} from '../../agents/rows.ts';
import {isBeyondReach} from '../../messages/readiness.ts';
import type {Below} from '../below.ts';
import type {Audit} from './audit.ts';
import {ChildFiles} from './child-files.ts';
import {resultGate} from './gates.ts';
import {isAtWork, listIn, type ChildRow, type HerdTable} from './herd-table.ts';
import {rescueRequest, wakeText} from './wording.ts';

/** A command may never read its terminal, so its rescue is no longer than its own budget, or than this. */
const COMMAND_RESCUE_MS = 5000;
const CUT = 'The report is longer than the limit of 256 KiB, and was cut there.';

type Needs = Pick<Below, 'stateFolder' | 'config' | 'agents' | 'mailbox'> & {herd: HerdTable; audit: Audit};

interface Settlement {
  outcome: ChildOutcome;
  reason?: string | undefined;
  question?: string | undefined;
  /** The parent itself has brought this about. */
  isKnownToParent?: boolean;
}

/** Records what has become of a child's task. An outcome and the message that tells of it commit together. */
export class Outcomes {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  settle(agent: AgentRow, {outcome, reason, question, isKnownToParent}: Settlement): void {
    const {stateFolder, agents, herd, audit} = this.#needs;
    audit.inspect(agent);
    const child = herd.get(agent.id);
    const result = outcome === 'done' ? new ChildFiles(stateFolder, agent).result(child.spent_result) : undefined;
    const flaws = result ? resultGate(result.text) : [];
    const isSuspect = flaws.length + listIn(child.tampering).length > 0;
    const verdict = isSuspect ? 'suspect' : result ? 'ok' : null;
    const staysOpen = outcome === 'blocked' || (child.keep_alive === 1 && outcome !== 'timeout');
    const summary = oneLine((question ?? reason ?? '').slice(0, 200));

    agents.together(() => {
      herd.keepResult(agent.id, result?.text ?? null);
      herd.update(agent.id, {
        ...{outcome, verdict, question: question ?? null, round: child.round + 1, deadline: null, wake_id: null},
        findings: JSON.stringify([...(reason ? [oneLine(reason)] : []), ...flaws, ...(result?.isCut ? [CUT] : [])]),
        phase: staysOpen ? 'open' : 'closing',
        settled_at: new Date().toISOString(),
      });
      herd.note(agent.id, outcome, summary || (verdict ?? ''));
      const news = `has the outcome ${outcome}${verdict ? ` (${verdict})` : ''}${summary && `: ${summary}`}`;
      agents.tell(agent, `herd.${outcome}`, news);
      if (!isKnownToParent) this.#wake(agent, result?.text ?? null);
    });
  }

  rescue(agent: AgentRow, cause: NonNullable<ChildRow['rescue']>): void {
    const {config, agents, herd, mailbox} = this.#needs;
    const usualMs = Math.ceil(config.current.herd.rescue_secs * 1000);
    const longestMs = agent.type === 'command' ? Math.max(herd.get(agent.id).budget_ms, COMMAND_RESCUE_MS) : usualMs;
    const leftMs = Math.min(usualMs, longestMs);
    agents.together(() => {
      herd.update(agent.id, {rescue: cause, left_ms: leftMs, deadline: secondsAfter(Date.now(), leftMs / 1000)});
      herd.note(agent.id, 'rescue', cause);
      const why = cause === 'timeout' ? 'is out of time' : 'ended its turn with no report';
      agents.tell(agent, 'herd.rescue', `${why}, and is asked for its report`);
      mailbox.post(agent.id, {
        kind: cause === 'timeout' ? 'steer' : 'nudge',
        sender: 'caco',
        body: rescueRequest(cause),
      });
    });
  }

  /** Stores the intent to end its run. One that has no outcome yet gets one. */
  close(agent: AgentRow, why: string, {isKnownToParent = false} = {}): void {
    const {stateFolder, herd} = this.#needs;
    const child = herd.get(agent.id);
    if (isAtWork(child)) {
      const hasResult = child.outcome === null && new ChildFiles(stateFolder, agent).result(child.spent_result);
      const reason = `It was closed ${hasResult ? 'while it was still at work' : 'before it reported'}: ${why}.`;
      this.settle(agent, {outcome: hasResult ? 'done' : 'failed', reason, isKnownToParent});
    }
    herd.update(agent.id, {phase: 'closing'});
  }

  /** The parent has had the outcome as the answer to a call, so it needs no message. */
  noteRead(id: string): void {
    const {herd, mailbox} = this.#needs;
    const {wake_id: wakeId} = herd.get(id);
    const wake = wakeId === null ? undefined : mailbox.get(wakeId);
    if (wake?.status === 'queued') mailbox.settle(wake, {status: 'accepted', reason: 'it read it in a call'});
  }

  #wake(agent: AgentRow, result: string | null): void {
    const {agents, herd, mailbox} = this.#needs;
    const parent = agent.parent_id === null ? undefined : agents.get(agent.parent_id);
    if (!parent || isBeyondReach(parent)) return;
    const body = wakeText(parent, agent, herd.get(agent.id), result);
    herd.update(agent.id, {wake_id: mailbox.post(parent.id, {kind: 'herd', sender: `agent ${agent.name}`, body}).id});
  }
}

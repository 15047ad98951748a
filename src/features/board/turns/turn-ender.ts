import type {FailureCause} from '../../../../daemon-client/records/agent.ts';
import type {TurnStatus} from '../../../../daemon-client/records/role.ts';
import {redactKeys} from '../../../platform/guard/redact-keys.ts';
import type {NoPaneHost} from '../../../platform/hosts/none/no-pane-host.ts';
import {inBrief} from '../../../platform/runtimes/reports.ts';
import type {Feed} from '../../../platform/store/feed.ts';
import {secondsAfter} from '../../../platform/time.ts';
import {turnFailure, type DrivenTool} from '../../../platform/turns/index.ts';
import type {Ending} from '../../agents/endings.ts';
import {isEnding, type AgentRow} from '../../agents/rows.ts';
import {lastLines} from '../../agents/run-output.ts';
import {readSentinels} from '../../agents/wrapper.ts';
import type {Mailbox} from '../../messages/mailbox.ts';
import type {BeadTable} from '../beads/bead-table.ts';
import type {BeadRecords} from '../beads/records.ts';
import type {Letters} from '../roles/letters.ts';
import type {Rulebook} from '../rulebook.ts';
import {afterTurn, type Verdict} from './after-turn.ts';
import type {TurnRow, TurnTable} from './turn-table.ts';

type Outcome = {status: TurnStatus; detail: string};

const CAUSES: Partial<Record<TurnStatus, FailureCause>> = {
  auth_failed: 'provider_credentials_invalid',
  model_unavailable: 'provider_model_unavailable',
};
const LONGEST_CLUE = 160;
const FEED_KINDS = {rest: 'turn.done', retry: 'turn.retry', escalate: 'turn.escalated'} as const;

interface Needs {
  feed: Feed;
  noPane: NoPaneHost;
  mailbox: Mailbox;
  rulebook: Rulebook;
  beads: BeadTable;
  records: BeadRecords;
  letters: Letters;
  turns: TurnTable;
}

/** Judges a turn whose processes have gone. The verdict is recorded in one transaction with the end of its run. */
export class TurnEnder {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  policy = (agent: AgentRow, ending: Ending): Ending => {
    const turn = this.#needs.turns.find(agent.run_id);
    if (!turn) return ending;
    if (isEnding(agent) || agent.intent === 'sleep' || agent.state === 'paused') {
      const detail = agent.intent === 'sleep' ? 'its bead was taken from it' : ending.reason;
      const outcome: Outcome = {status: agent.intent === 'complete' ? 'done' : 'interrupted', detail};
      const ordered: Ending = agent.intent
        ? ending
        : {state: 'stopped', reason: `while it was paused, ${ending.reason}`};
      return {...ordered, whenRecorded: () => this.#record(turn, outcome, {next: 'rest', reason: detail})};
    }

    const outcome = this.#failureOf(turn, ending) ?? this.#successOf(turn);
    const verdict = this.#verdictOn(turn, outcome);
    const whenRecorded = () => this.#record(turn, outcome, verdict);
    const reason = `${turn.role}: ${verdict.reason}`;
    if (verdict.next === 'rest') return {state: 'dormant', reason, whenRecorded};

    const cause = CAUSES[outcome.status] ?? ending.cause ?? 'provider_runtime_exited';
    const failure = {reason, cause, output: ending.output, whenRecorded};
    if (verdict.next !== 'retry') return {...failure, state: 'failed'};
    return {...failure, state: 'retrying', retryAt: secondsAfter(Date.now(), verdict.afterSecs)};
  };

  #failureOf(turn: TurnRow, {state, cause, reason}: Ending): Outcome | undefined {
    if (turn.status === 'timed_out') return {status: 'timed_out', detail: String(turn.detail)};
    if (state === 'retrying' || cause === 'tmux_socket_dead') return {status: 'interrupted', detail: reason};
    const permanent = (['auth_failed', 'model_unavailable'] as const).find((status) => CAUSES[status] === cause);
    if (permanent) return {status: permanent, detail: reason};

    const files = this.#needs.turns.filesOf(turn);
    const {pid, exitCode, wasTerminated} = readSentinels(files);
    if (pid === undefined || wasTerminated) return {status: 'error', detail: reason};
    const failure = turnFailure(turn.tool as DrivenTool, {folder: files.folder, exitCode});
    if (!failure) return undefined;
    // A command has no error field, so its last line is the best clue.
    const said = turn.tool === 'command' && this.#needs.noPane.conversation(turn.id, files.folder).at(-1);
    const clue = said && said.kind !== 'prompt' ? inBrief(redactKeys(lastLines(said.text, 1)), LONGEST_CLUE) : '';
    return {status: failure.kind, detail: clue ? `${failure.detail} (${clue})` : failure.detail};
  }

  #successOf(turn: TurnRow): Outcome {
    const {beads, records, mailbox} = this.#needs;
    const bead = turn.bead === null ? undefined : beads.get(turn.bead);
    if (!bead) return {status: 'done', detail: 'has read its inbox'};
    if (bead.holder_id !== turn.agent_id) return {status: 'done', detail: `${bead.id} is in ${bead.queue}`};

    const hasNews = mailbox.where("agent_id = ? AND settled = 0 AND status = 'queued'", turn.agent_id).length > 0;
    const wait = records.waitOf(bead) ?? (hasNews ? 'has a new message' : undefined);
    if (wait) return {status: 'done', detail: `${bead.id} ${wait}`};
    return {status: 'stalled', detail: `the turn ended, and ${bead.id} is still in ${bead.queue}`};
  }

  #verdictOn(turn: TurnRow, outcome: Outcome): Verdict {
    const {beads, rulebook, turns} = this.#needs;
    const all = turns.where('agent_id = ? AND id != ?', turn.agent_id, turn.id);
    const earlier = all.slice(all.findLastIndex(({escalated}) => escalated) + 1);
    return afterTurn(
      {
        ...outcome,
        hasHandedOn: turn.bead !== null && turn.fence !== null && beads.get(turn.bead).holder_id !== turn.agent_id,
        earlier: earlier.filter(({fence}) => fence === turn.fence).map(({status}) => status),
      },
      rulebook.of(turn.project).turns,
    );
  }

  /** What a turn was told counts as read once it has been acted on. Until then, the next turn is told it again. */
  #record(turn: TurnRow, {status, detail}: Outcome, {next, reason}: Verdict): void {
    const {feed, mailbox, letters, turns, beads} = this.#needs;
    const {id, project, role, agent_id: agentId} = turn;
    const now = new Date().toISOString();
    turns.update(id, {status, detail, escalated: Number(next === 'escalate'), ended_at: now});

    const hasActed = status === 'done' || status === 'stalled' || (next === 'rest' && status !== 'interrupted');
    if (hasActed && turn.letter !== null) letters.markAsRead(project, role, turn.letter);
    for (const message of mailbox.where('agent_id = ? AND run_id = ? AND settled = 0', agentId, id)) {
      if (hasActed) mailbox.settle(message, {status: 'accepted', reason: 'it was in the prompt of a turn'});
      else
        mailbox.update(message, {status: 'queued', reason: 'waiting for the next turn', run_id: null, sent_at: null});
    }
    const on = turn.bead === null ? '' : ` on ${beads.get(turn.bead).id}`;
    const kind = status === 'interrupted' ? 'turn.interrupted' : FEED_KINDS[next];
    feed.append(kind, `${role} ends its turn${on} (${status}): ${reason}`, {project, agentId});
  }
}

import {Refusal} from '../../../../daemon-client/errors.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import {oneLine} from '../../../../daemon-client/text.ts';
import {isDue, secondsAfter} from '../../../platform/time.ts';
import type {AgentRow} from '../../agents/rows.ts';
import {AGENT_SOURCE} from '../../messages/choice-handlers.ts';
import type {ChoiceRow} from '../../messages/choices.ts';
import type {Letter} from '../../messages/mailbox.ts';
import {PROMPT_SOURCE} from '../../messages/prompts.ts';
import {isBeyondReach} from '../../messages/readiness.ts';
import type {Below} from '../below.ts';
import {hasLostParent} from '../children.ts';
import {ASK, ChildFiles, withOptions} from './child-files.ts';
import {listIn, type ChildRow, type HerdTable} from './herd-table.ts';

const SOURCE = 'herd';

type Needs = Pick<Below, 'stateFolder' | 'config' | 'agents' | 'lifecycle' | 'watcher' | 'mailbox' | 'choices'> & {
  herd: HerdTable;
};

/** A child's question goes to its parent, and to the inbox if the parent cannot answer. A permission never does. */
export class Questions {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
    const {agents, herd, choices} = needs;
    choices.sources.set(SOURCE, {
      whyObsolete: ({id}) => (herd.get(id).outcome === 'blocked' ? undefined : 'the child no longer asks'),
      answer: ({agent_id: id}, answer) =>
        this.reply(agents.get(id), {sender: 'the operator', body: 'text' in answer ? answer.text : ''}),
    });
    herd.on('changed', (id) => {
      for (const choice of choices.of(id, SOURCE)) {
        const {outcome, round} = herd.get(id);
        if (outcome !== 'blocked' || choice.key !== String(round)) choices.withdraw(choice, 'the child no longer asks');
      }
    });
  }

  /** What it asks: in its `ask.json`, or else in its CLI's own dialog or with `caco choices ask`. */
  of(agent: AgentRow, child: ChildRow): string | undefined {
    const files = new ChildFiles(this.#needs.stateFolder, agent);
    const written = files.question(child.spent_ask, hasEnded(agent.state));
    // A child that writes its question again has not taken it back.
    if (written === undefined && child.question !== null && files.isFresh(ASK)) return child.question;
    const choice = written === undefined ? this.#ownChoice(agent.id) : undefined;
    return written ?? (choice && withOptions(choice.question, listIn(choice.options)));
  }

  escalateIfDue(agent: AgentRow, child: ChildRow): void {
    const {choices} = this.#needs;
    if (child.question === null || choices.of(agent.id, SOURCE).length > 0 || this.#ownChoice(agent.id)) return;
    const detail = this.#whyUnanswered(agent, child);
    if (!detail) return;
    const {question} = child;
    const asked = {source: SOURCE, key: String(child.round), question, detail, options: [], takesText: true};
    choices.ask(agent, {...asked, kind: 'escalation'}, `asks: ${oneLine(question.slice(0, 120))}`);
  }

  async reply(agent: AgentRow, letter: Omit<Letter, 'kind'>): Promise<void> {
    const {stateFolder, agents, lifecycle, mailbox, choices} = this.#needs;
    const {sender, body: text, requestId} = letter;
    if (requestId && mailbox.where('agent_id = ? AND request_id = ?', agent.id, requestId).length > 0) return;
    const files = new ChildFiles(stateFolder, agent);
    const child = this.#blocked(agent);
    const choice = files.question(child.spent_ask, true) === undefined ? this.#ownChoice(agent.id) : undefined;
    if (choice) {
      await choices.resolve(choice.id, () => ({text}));
      return this.unblock(agent, `${sender}: ${text}`);
    }

    files.write('reply.md', `${text}\n`);
    // The answer is stored with no pause after the resume, so a new run finds its old question gone.
    if (isBeyondReach(agent)) await lifecycle.resume(agent.id, 'resume');
    this.#blocked(agent);
    agents.together(() => {
      mailbox.post(agent.id, {...letter, kind: 'answer'});
      this.unblock(agent, `${sender}: ${text}`);
    });
  }

  /** The child goes on, with its whole budget. A question that the parent has not read yet is taken back. */
  unblock(agent: AgentRow, how: string): void {
    const {stateFolder, agents, herd, mailbox} = this.#needs;
    const {outcome, budget_ms: budget, wake_id: wakeId} = herd.get(agent.id);
    if (outcome !== 'blocked') return;
    const spent = new ChildFiles(stateFolder, agent).stamp(ASK) ?? null;
    const wake = wakeId === null ? undefined : mailbox.get(wakeId);
    agents.together(() => {
      const afresh = {outcome: null, verdict: null, question: null, rescue: null, settled_at: null, wake_id: null};
      const isOrphan = hasLostParent(agents, agent);
      herd.update(agent.id, {...afresh, left_ms: budget, spent_ask: spent, ...(isOrphan && {outlives_parent: 1})});
      herd.note(agent.id, 'answered', how);
      if (wake?.status === 'queued') mailbox.settle(wake, {status: 'accepted', reason: 'the question was answered'});
    });
  }

  #blocked({id, name}: AgentRow): ChildRow {
    const child = this.#needs.herd.get(id);
    if (child.outcome === 'blocked') return child;
    throw new Refusal('child_invalid_state', `${name} has no open question`, {
      guidance: 'To tell it something, use `herd steer`.',
    });
  }

  #ownChoice(id: string): ChoiceRow | undefined {
    const {choices} = this.#needs;
    const dialogs = choices
      .of(id, PROMPT_SOURCE)
      .filter(({kind, takes_text: takesText}) => kind === 'question' && takesText);
    return [...dialogs, ...choices.of(id, AGENT_SOURCE)][0];
  }

  #whyUnanswered({parent_id: parentId}: AgentRow, {wake_id: wakeId, settled_at: since}: ChildRow): string | undefined {
    const {config, agents, watcher, mailbox} = this.#needs;
    if (parentId === null) return 'You delegated its task.';
    const parent = agents.get(parentId);
    const subject = `Its parent ${parent.name}`;
    if (wakeId === null || isBeyondReach(parent) || parent.state === 'paused') return `${subject} is ${parent.state}.`;
    if (parent.diagnosis === 'auth_failed' || parent.diagnosis === 'rate_limited')
      return `${subject} has no model now.`;

    const {status, reason} = mailbox.get(wakeId);
    if (status === 'undelivered') return `${subject} did not get the question: ${reason}.`;
    const hasEndedTurn = parent.state === 'dormant' || watcher.judgementOf(parentId)?.hasEndedTurn;
    if (status === 'accepted' && hasEndedTurn && parent.type !== 'command') return `${subject} left it unanswered.`;

    const {answer_secs: patience} = config.current.herd;
    const isLate = isDue(secondsAfter(Date.parse(since ?? ''), patience), patience, Date.now());
    return isLate ? `${subject} has not answered in ${patience} s.` : undefined;
  }
}

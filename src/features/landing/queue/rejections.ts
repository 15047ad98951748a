import {isRefusal} from '../../../../daemon-client/errors.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import {GitError} from '../../../platform/git/git.ts';
import type {Answer} from '../../../platform/screens/reading.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import {setRecovery} from '../../agents/condition.ts';
import type {Lifecycle} from '../../agents/lifecycle.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import type {Projects} from '../../checkouts/projects.ts';
import type {ChoiceRow, Choices, ChoiceSource} from '../../messages/choices.ts';
import type {Mailbox} from '../../messages/mailbox.ts';
import {isBeyondReach} from '../../messages/readiness.ts';
import type {Checker} from '../checks/checker.ts';
import type {Rejection} from '../destination.ts';
import {readPolicy} from '../policy.ts';
import type {LandingRow, Landings} from './landings.ts';
import type {Orders} from './orders.ts';
import {evidenceOf, isAgentsFault, rejectionLetter, remedyFor} from './wording.ts';

export const REJECTION_SOURCE = 'rejection';
const TOPIC = 'landing';
const OPTIONS = {
  sendBack: 'Send it back to the agent',
  resume: 'Resume the agent to put it right',
  retry: 'Try again',
  retryLatest: 'Try again, with its latest commit',
  leave: 'Leave it',
};

interface Needs {
  projects: Projects;
  checkouts: Checkouts;
  agents: AgentTable;
  lifecycle: Lifecycle;
  mailbox: Mailbox;
  choices: Choices;
  landings: Landings;
  orders: Orders;
  checker: Checker;
}

/** Work that did not land goes back to its agent while that may help, and otherwise to the inbox. */
export class Rejections implements ChoiceSource {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async record(id: string, {cause, message: reason, files}: Rejection): Promise<void> {
    const {agents, landings} = this.#needs;
    const maxAttempts = await this.#maxAttemptsOf(landings.get(id));
    if (landings.get(id).status === 'cancelled') return;

    agents.together(() => {
      const landing = landings.update(id, {status: 'rejected', cause, reason, files: JSON.stringify(files)});
      const agent = agents.get(landing.agent_id);
      // A pull request can be closed while newer work is landing.
      if (landings.where('checkout_id = ?', landing.checkout_id).at(-1)?.id !== id) return;
      if (!isAgentsFault(landing) || isBeyondReach(agent)) this.#escalate(landing, '');
      else if (landing.attempt >= maxAttempts) this.#escalate(landing, ` That was attempt ${landing.attempt}.`);
      else this.#sendBackOrEscalate(landing);
    });
  }

  /** The agent has been told, and has stopped without asking to land again. */
  noteTurnEnd(agentId: string): void {
    const {agents, landings, mailbox} = this.#needs;
    const landing = agents.get(agentId).recovery ? landings.latestOf(agentId) : undefined;
    if (landing && mailbox.waitingOn(agentId, TOPIC)?.status !== 'queued') {
      this.#escalate(landing, ' The agent was told, and ended its turn without landing.');
    }
  }

  /** A live agent that cannot be told would wait for ever. */
  noteUndelivered(agentId: string): void {
    const {agents, landings, mailbox} = this.#needs;
    const {recovery, state, intent} = agents.get(agentId);
    const landing = recovery && state === 'recovering' && !intent ? landings.latestOf(agentId) : undefined;
    if (!landing || !isAgentsFault(landing)) return;
    const letter = mailbox.where("agent_id = ? AND kind = 'landing'", agentId).at(-1);
    if (letter?.status === 'undelivered') this.#escalate(landing, ` The agent cannot be told: ${letter.reason}.`);
  }

  /** Its program has ended by itself. */
  noteExit(agentId: string): void {
    const {landings} = this.#needs;
    const landing = landings.latestOf(agentId);
    if (!landing || landings.guardians.some((answersFor) => answersFor(landing))) return;
    if (isAgentsFault(landing)) this.#escalate(landing, ' The agent has ended.');
  }

  /** A new landing has been asked for, so whatever was said about the last is over. */
  noteNewLanding({agent_id: agentId}: LandingRow): void {
    const {agents, mailbox, choices} = this.#needs;
    const letter = mailbox.waitingOn(agentId, TOPIC);
    if (letter?.status === 'queued')
      mailbox.settle(letter, {status: 'undelivered', reason: 'its work is landing again'});
    for (const choice of choices.of(agentId, REJECTION_SOURCE)) choices.withdraw(choice, 'its work is landing again');
    setRecovery(agents, agentId, null);
  }

  whyObsolete({state}: AgentRow): string | undefined {
    return state === 'discarded' ? 'the agent is discarded' : undefined;
  }

  async answer({id, key, options}: ChoiceRow, answer: Answer): Promise<void> {
    const {agents, landings, lifecycle, orders} = this.#needs;
    const landing = landings.get(key);
    const chosen = 'option' in answer ? (JSON.parse(options) as string[])[answer.option] : undefined;
    if (chosen === OPTIONS.retry || chosen === OPTIONS.retryLatest) await orders.retry(landing, `choice ${id}`);
    if (chosen !== OPTIONS.sendBack && chosen !== OPTIONS.resume) return;

    if (hasEnded(agents.get(landing.agent_id).state)) await lifecycle.resume(landing.agent_id, 'resume', {}, 'landing');
    agents.together(() => this.#sendBack(landing));
  }

  /** A refusal would undo the rejection, and the landing would stay at the head of its queue. */
  #sendBackOrEscalate(landing: LandingRow): void {
    try {
      this.#sendBack(landing);
    } catch (error) {
      if (!isRefusal(error, 'message_queue_full')) throw error;
      this.#escalate(landing, ` The agent cannot be told: ${error.message}.`);
    }
  }

  #sendBack(landing: LandingRow): void {
    const {agents, checkouts, checker, landings, mailbox} = this.#needs;
    const agent = agents.get(landing.agent_id);
    const log = checker.logOf(agent, landing.id);
    const why = [`it did not land: ${landing.reason}`, evidenceOf(landing, log)].filter(Boolean).join('\n');
    if (landings.takers.some((takes) => takes(landing, why))) return;

    const body = rejectionLetter(landing, checkouts.get(landing.checkout_id), log);
    // One that is on its way holds the topic, and was about an earlier landing.
    const topic = mailbox.waitingOn(agent.id, TOPIC) ? undefined : TOPIC;
    mailbox.post(agent.id, {kind: 'landing', sender: 'caco', body, topic});
    setRecovery(agents, agent.id, `its work came back: ${landing.reason}`);
  }

  #escalate(landing: LandingRow, more: string): void {
    const {agents, checkouts, choices, checker} = this.#needs;
    const agent = agents.get(landing.agent_id);
    if (agent.state === 'discarded') return;

    // Resuming a command would only run it again.
    const handBack = !isBeyondReach(agent) ? [OPTIONS.sendBack] : agent.type === 'command' ? [] : [OPTIONS.resume];
    const isForOperator = isBeyondReach(agent) && landing.cause === 'conflict';
    const remedy = isForOperator && remedyFor(landing, checkouts.get(landing.checkout_id), 'operator');
    const evidence = evidenceOf(landing, checker.logOf(agent, landing.id));
    const question = {
      ...{source: REJECTION_SOURCE, key: landing.id, kind: 'escalation' as const},
      question: `The work of ${agent.name} did not land: ${landing.reason}.${more}`,
      detail: [evidence, remedy].filter(Boolean).join('\n\n') || undefined,
      options: [...(isAgentsFault(landing) ? [...handBack, OPTIONS.retryLatest] : [OPTIONS.retry]), OPTIONS.leave],
    };
    agents.together(() => {
      choices.ask(agent, question, 'needs you to decide about its landing');
      setRecovery(agents, agent.id, null);
    });
  }

  /** Settings that cannot be read are themselves for the operator. */
  async #maxAttemptsOf({agent_id: agentId, checkout_id: checkoutId}: LandingRow): Promise<number> {
    const {projects, agents, checkouts} = this.#needs;
    try {
      return (await readPolicy(projects, agents.get(agentId), checkouts.get(checkoutId))).maxAttempts;
    } catch (error) {
      if (!isRefusal(error) && !(error instanceof GitError)) throw error;
      return 0;
    }
  }
}

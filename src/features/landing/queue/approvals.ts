import {count} from '../../../../daemon-client/text.ts';
import type {Answer} from '../../../platform/screens/reading.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import {diffBase} from '../../checkouts/diff-base.ts';
import {changedFiles, sumOf} from '../../checkouts/diff.ts';
import type {ChoiceRow, Choices, ChoiceSource} from '../../messages/choices.ts';
import type {Mailbox} from '../../messages/mailbox.ts';
import {isBeyondReach} from '../../messages/readiness.ts';
import type {LandingRow, Landings} from './landings.ts';
import type {Steering} from './steering.ts';
import {listOf, purposeOf} from './wording.ts';

export const APPROVAL_SOURCE = 'approval';

interface Needs {
  agents: AgentTable;
  checkouts: Checkouts;
  mailbox: Mailbox;
  choices: Choices;
  landings: Landings;
  steering: Steering;
}

/** Keeps one choice in the inbox for each landing that awaits approval. */
export class Approvals implements ChoiceSource {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async follow(landing: LandingRow): Promise<void> {
    const {choices} = this.#needs;
    if (landing.status === 'awaiting_approval') return this.#ask(landing);
    const choice = choices.of(landing.agent_id, APPROVAL_SOURCE).find(({key}) => key === landing.id);
    if (choice) choices.withdraw(choice, `the landing is ${landing.status}`);
  }

  whyObsolete(): undefined {
    return undefined;
  }

  answer({key}: ChoiceRow, answer: Answer): void {
    const {agents, landings, mailbox, steering} = this.#needs;
    const landing = landings.get(key);
    if ('option' in answer && answer.option === 0) return void steering.approve(landing);

    agents.together(() => {
      steering.cancel(landing, 'the operator declined it');
      const why = 'text' in answer && `the operator declined to land it: ${answer.text}`;
      if (why && landings.takers.some((takes) => takes(landings.get(key), why))) return;

      const agent = agents.get(landing.agent_id);
      // It would cost a driven agent a turn to be told to wait.
      if (isBeyondReach(agent) || (agent.driver && !why)) return;
      const advice = 'text' in answer ? `They say:\n\n${answer.text}` : 'Wait for their next instruction.';
      const body = `The operator has declined to land your work as it is. ${advice}`;
      mailbox.post(landing.agent_id, {kind: 'landing', sender: 'caco', body});
    });
  }

  async #ask(landing: LandingRow): Promise<void> {
    const {id, agent_id: agentId, head, mode, ends_agent: endsAgent} = landing;
    const {agents, checkouts, choices, landings} = this.#needs;
    const checkout = checkouts.get(landing.checkout_id);
    const changes = await changedFiles(checkout.canonical, await diffBase(checkout, head), head);
    if (landings.get(id).status !== 'awaiting_approval') return;

    const agent = agents.get(agentId);
    const {files, added, removed} = sumOf(changes);
    const size = `${count(files, 'file')}, +${added} -${removed}`;
    const question = {
      ...{source: APPROVAL_SOURCE, key: id, kind: 'landing' as const, takesText: true},
      question: `Land the work of ${agent.name} (${size}) as ${purposeOf(mode, checkout)}?`,
      detail: listOf(changes.map((file) => `${file.status} ${file.path} +${file.added} -${file.removed}`)) || undefined,
      options: [endsAgent ? 'Land it, and end the agent' : 'Land it, and keep the agent', 'Decline'],
    };
    choices.ask(agent, question, 'needs your approval to land');
  }
}

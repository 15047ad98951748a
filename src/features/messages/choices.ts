import {hash} from 'node:crypto';
import {EventEmitter} from 'node:events';
import {Refusal} from '../../../daemon-client/errors.ts';
import type {Choice} from '../../../daemon-client/records/choice.ts';
import {oneLine} from '../../../daemon-client/text.ts';
import type {Answer} from '../../platform/screens/reading.ts';
import type {Store} from '../../platform/store/store.ts';
import {newId, type AgentTable} from '../agents/agent-table.ts';
import type {AgentRow} from '../agents/rows.ts';

const CLOSED_LISTED = 200;

export interface ChoiceRow extends Pick<
  Choice,
  'id' | 'agent_id' | 'kind' | 'question' | 'detail' | 'status' | 'outcome' | 'created_at'
> {
  source: string;
  key: string;
  /** An array of strings, as JSON. */
  options: string;
  takes_text: number;
}

export interface Question extends Pick<Choice, 'kind' | 'question' | 'options'> {
  source: string;
  /** What it is about, in the source's own terms. An agent has one open choice for each source and key. */
  key: string;
  detail?: string | undefined;
  takesText?: boolean;
}

/** A part of Caco that puts questions in the inbox. */
export interface ChoiceSource {
  /** Carries the answer out, or refuses it. */
  answer(choice: ChoiceRow, answer: Answer): void | Promise<void>;
  /** Asked whenever the agent changes. */
  whyObsolete(agent: AgentRow): string | undefined;
}

/** The inbox: everything that waits for the operator's answer. */
export class Choices extends EventEmitter<{changed: [agentId: string]}> {
  readonly sources = new Map<string, ChoiceSource>();
  readonly #store: Store;
  readonly #agents: AgentTable;
  readonly #beingAnswered = new Set<string>();
  #open: ChoiceRow[] | undefined;

  constructor(store: Store, agents: AgentTable) {
    super();
    this.#store = store;
    this.#agents = agents;
    agents.on('changed', (id) => this.#review(id));
  }

  open(): readonly ChoiceRow[] {
    return (this.#open ??= this.#where("status = 'open'"));
  }

  of(agentId: string, source: string): ChoiceRow[] {
    return this.open().filter((choice) => choice.agent_id === agentId && choice.source === source);
  }

  openAndRecent(): ChoiceRow[] {
    const recent = `SELECT rowid FROM choices WHERE status != 'open' ORDER BY rowid DESC LIMIT ${CLOSED_LISTED}`;
    return this.#where(`status = 'open' OR rowid IN (${recent})`);
  }

  isBeingAnswered({id}: ChoiceRow): boolean {
    return this.#beingAnswered.has(id);
  }

  /** `news` is the rest of a sentence that starts with the agent's name. */
  ask(agent: AgentRow, question: Question, news: string): ChoiceRow {
    const standing = this.of(agent.id, question.source).find(({key}) => key === question.key);
    if (standing) return standing;

    const choice: ChoiceRow = {
      ...{id: newId(), agent_id: agent.id, ...columnsOf(question)},
      ...{status: 'open', outcome: null, created_at: new Date().toISOString()},
    };
    this.#change(agent.id, () => {
      this.#store.insert('choices', choice);
      this.#agents.tell(agent, 'choice.opened', news);
    });
    return choice;
  }

  /** Puts the same question more fully. Options that it already has must keep their numbers. */
  restate({id, agent_id: agentId}: ChoiceRow, question: Question): void {
    this.#change(agentId, () => this.#store.update('choices', id, columnsOf(question)));
  }

  withdraw(choice: ChoiceRow, why: string): void {
    if (this.isBeingAnswered(choice)) return;
    this.#change(choice.agent_id, () => this.#store.update('choices', choice.id, {status: 'withdrawn', outcome: why}));
  }

  /** `answerOf` checks the answer against the choice. */
  async resolve(prefix: string, answerOf: (choice: Choice) => Answer): Promise<ChoiceRow> {
    const choice = this.#findOpen(prefix);
    const record = this.record(choice);
    const answer = answerOf(record);
    const outcome = 'text' in answer ? answer.text : (record.options[answer.option] ?? '');

    this.#beingAnswered.add(choice.id);
    try {
      await this.sources.get(choice.source)?.answer(choice, answer);
      this.#change(choice.agent_id, () => {
        this.#store.update('choices', choice.id, {status: 'answered', outcome});
        this.#agents.tell(
          this.#agents.get(choice.agent_id),
          'choice.answered',
          `was answered: ${oneLine(outcome.slice(0, 200))}`,
        );
      });
      return {...choice, status: 'answered', outcome};
    } finally {
      this.#beingAnswered.delete(choice.id);
      this.#review(choice.agent_id);
    }
  }

  record({id, agent_id, kind, question, detail, options, takes_text, status, outcome, created_at}: ChoiceRow): Choice {
    const {name, project} = this.#agents.get(agent_id);
    // A dialog may name the agent's own checkout, and each pane wraps it differently.
    const asked = kind === 'trust' ? question.replace(/\s/g, '').replaceAll(agent_id, '') : question;
    return {
      ...{id, agent_id, agent_name: name, project, kind, question, detail},
      options: JSON.parse(options) as string[],
      takes_text: Boolean(takes_text),
      group: hash('sha256', JSON.stringify([project, kind, asked, options, kind === 'question' && detail])).slice(
        0,
        16,
      ),
      ...{status, outcome, created_at},
    };
  }

  #findOpen(prefix: string): ChoiceRow {
    const [choice, other] = this.#where('substr(id, 1, length(?)) = ?', prefix, prefix);
    const guidance = '`caco choices list` shows what waits now.';
    if (!choice || other) {
      const message = `${other ? 'Several choices have' : 'No choice has'} an ID that starts ${prefix}`;
      throw new Refusal('choice_not_found', message, {guidance});
    }
    if (choice.status === 'open' && !this.isBeingAnswered(choice)) return choice;

    const what = {open: 'is being answered', answered: 'has been answered', withdrawn: `is over: ${choice.outcome}`};
    throw new Refusal('choice_closed', `That choice ${what[choice.status]}`, {guidance});
  }

  #review(agentId: string): void {
    for (const choice of this.open().filter(({agent_id: id}) => id === agentId)) {
      const why = this.sources.get(choice.source)?.whyObsolete(this.#agents.get(agentId));
      if (why) this.withdraw(choice, why);
    }
  }

  #where(condition: string, ...values: string[]): ChoiceRow[] {
    return this.#store.all<ChoiceRow>(`SELECT * FROM choices WHERE ${condition} ORDER BY rowid`, ...values);
  }

  #change(agentId: string, write: () => void): void {
    this.#store.transaction(() => {
      write();
      this.#open = undefined;
      this.#store.afterCommit(() => this.emit('changed', agentId));
    });
  }
}

function columnsOf({source, key, kind, question, detail, options, takesText = false}: Question) {
  return {
    source,
    key,
    kind,
    question,
    detail: detail ?? null,
    options: JSON.stringify(options),
    takes_text: Number(takesText),
  };
}

import {isActive} from '../../../daemon-client/states.ts';
import {dollars} from '../../../daemon-client/usage-text.ts';
import type {LiveConfig} from '../../platform/config/config-file.ts';
import {isBorrowed} from '../../platform/hosts/terminal-host.ts';
import {failpoint} from '../../platform/process/failpoint.ts';
import type {Store} from '../../platform/store/store.ts';
import {dayOf, type Ledger} from '../activity/ledger.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import type {ForkTable} from '../agents/forks/fork-table.ts';
import type {Lifecycle} from '../agents/lifecycle.ts';
import type {AgentRow} from '../agents/rows.ts';
import type {Choices} from '../messages/choices.ts';

const SOURCE = 'budget';

interface Budget {
  /** Names what it covers, and for a daily one the day. */
  scope: string;
  title: string;
  usd: number;
  spent: () => number;
}

interface Needs {
  store: Store;
  config: LiveConfig;
  agents: AgentTable;
  forks: ForkTable;
  lifecycle: Lifecycle;
  ledger: Ledger;
  choices: Choices;
}

/** Pauses an agent that works on past a budget, and asks the operator. Only a cost that is known counts. */
export class Budgets {
  readonly #needs: Needs;
  readonly #pausing = new Set<string>();

  constructor(needs: Needs) {
    this.#needs = needs;
    needs.choices.sources.set(SOURCE, {
      whyObsolete: ({state, intent}) =>
        state === 'paused' || intent === 'pause' ? undefined : `the agent is ${state}`,
      answer: async ({agent_id: id, key}, answer) => {
        if (!('option' in answer) || answer.option !== 1) return;
        this.#extend(needs.agents.get(id), key);
        await needs.lifecycle.unpause(id);
      },
    });
  }

  async tick(agents: readonly AgentRow[] = this.#needs.agents.unfinished()): Promise<void> {
    // Many agents share one daily sum.
    const sums = new Map<string, number>();
    const spending = agents.filter(
      (agent) => isActive(agent.state) && !agent.intent && !this.#pausing.has(agent.id) && this.#isSpending(agent),
    );
    await Promise.all(
      spending.map(async (agent) => {
        const budget = !isBorrowed(agent) && this.#budgetsOf(agent).find((each) => this.#isSpent(each, sums));
        if (!budget) return;
        this.#pausing.add(agent.id);
        await this.#pause(agent, budget).finally(() => this.#pausing.delete(agent.id));
      }),
    );
  }

  #isSpending(agent: AgentRow): boolean {
    const panes = [agent, ...this.#needs.forks.openOf(agent.id)];
    return panes.some(({type, activity}) => activity === 'working' && type !== 'command');
  }

  async #pause(agent: AgentRow, {scope, title, usd}: Budget): Promise<void> {
    const {agents, lifecycle, choices} = this.#needs;
    const reason = `${title} is used up`;
    const question = `The agent is paused, since ${reason}.`;
    const options = ['Leave it paused', `Allow another ${dollars(usd)} and go on`];
    const asked = {source: SOURCE, key: scope, kind: 'escalation', question, options} as const;
    // The intent is stored with the question, so that no daemon leaves one without the other.
    agents.together(() => {
      agents.update(agent.id, {intent: 'pause', intent_reason: reason});
      choices.ask(agent, asked, 'needs your leave to spend more');
    });
    failpoint('budget.asked');
    await lifecycle.pause(agent.id, reason);
  }

  #budgetsOf({id, project}: AgentRow): Budget[] {
    const {config, ledger} = this.#needs;
    const {budget: fleet, projects} = config.current;
    const own = projects.find(({name}) => name === project)?.budget;
    const day = dayOf(new Date());
    const candidates = [
      {
        scope: id,
        what: 'the budget for one agent',
        usd: own?.agent_usd ?? fleet.agent_usd,
        usage: () => ledger.spendingOf(id).usage,
      },
      {
        scope: `${day} ${project}`,
        what: `today's budget for ${project}`,
        usd: own?.daily_usd,
        usage: () => ledger.today(project),
      },
      {scope: day, what: "today's budget", usd: fleet.daily_usd, usage: () => ledger.today()},
    ];
    return candidates.flatMap(({scope, what, usd, usage}) =>
      usd === undefined
        ? []
        : {scope, usd, title: `${what}, ${dollars(usd)},`, spent: () => usage()?.known_cost_usd ?? 0},
    );
  }

  #isSpent({scope, usd, spent}: Budget, sums = new Map<string, number>()): boolean {
    const total = sums.get(scope) ?? spent();
    sums.set(scope, total);
    const forgiven =
      this.#needs.store.get<{usd: number}>('SELECT usd FROM allowances WHERE scope = ?', scope)?.usd ?? 0;
    return total - forgiven >= usd;
  }

  /** The budget counts afresh from what is spent now. Answering for each agent of a group extends it once. */
  #extend(agent: AgentRow, scope: string): void {
    const budget = this.#budgetsOf(agent).find((each) => each.scope === scope);
    if (!budget || !this.#isSpent(budget)) return;
    this.#needs.store.run('INSERT OR REPLACE INTO allowances VALUES (?, ?)', scope, budget.spent());
  }
}

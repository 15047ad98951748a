import type {Agent} from '../../daemon-client/records/agent.ts';
import {count} from '../../daemon-client/text.ts';
import {clearMarks, markedAgents, selectedAgent} from '../agents/selection.ts';
import {confirm} from '../dialogs/menu.ts';
import {openSheet} from '../dialogs/sheet.ts';
import {paragraph} from '../screen/cells.ts';
import {explain, notify, withdrawNews} from '../stores/notice.ts';
import {isAtRest, uiStore} from '../stores/ui.ts';
import {documentOf} from '../viewer/document.ts';
import type {Action} from './action.ts';

const NAMED_IN_QUESTION = 8;

export const unlessBorrowed = ({borrowed}: Agent) => (borrowed ? 'is borrowed' : undefined);

export const NO_AGENT = 'There is no agent to do that to';

/** An order for the marked agents, or else for the selected one. */
export interface Order {
  verb: string;
  /** What agrees to it, if not the verb. */
  button?: string;
  /** The agents to name in the question, if it acts on others than the one that it is given to. */
  touches?: (agent: Agent) => Agent[];
  /** The rest of a sentence that starts with the agent's name. */
  whyNot: (agent: Agent) => string | undefined;
  /** What the operator must agree to first. */
  consequence?: string;
  /** What it does to a borrowed agent instead. */
  ifBorrowed?: string;
  /** Resolves to the rest of a sentence that starts with the agent's name. */
  give: (agent: Agent) => Promise<string>;
  /** Told of the agents that the order is about to be given to. */
  onGiven?: (agents: readonly Agent[]) => void;
}

interface Result {
  status: 'done' | 'skipped' | 'failed';
  text: string;
}

/** A review or a timeline is of one agent, and may hide the list with its marks. */
export function targets(): Agent[] {
  const marked = ['review', 'lineage'].includes(uiStore.getState().focus) ? [] : markedAgents();
  const selected = selectedAgent();
  return marked.length > 0 || !selected ? marked : [selected];
}

/** The parts of an action that gives an order. Which order it is may depend on the agents. */
export function giving(orderNow: () => Order): Pick<Action, 'view' | 'label' | 'whyNot' | 'run'> {
  return {
    ...suiting(orderNow),
    run() {
      const [order, agents] = [orderNow(), targets()];
      const {consequence} = order;
      if (!consequence) return giveToEach(order, agents);

      const touched = agents.filter((agent) => !order.whyNot(agent));
      const named = order.touches ? touched.flatMap(order.touches) : touched;
      const more = named.length > NAMED_IN_QUESTION ? [`and ${named.length - NAMED_IN_QUESTION} more`] : [];
      const consequences = new Set(touched.map(({borrowed}) => (borrowed && order.ifBorrowed) || consequence));
      const lines = [...named.slice(0, NAMED_IN_QUESTION).map(describe), ...more, '', ...consequences];
      return confirm(`${order.verb} ${subjectOf(touched)}?`, lines, {
        label: order.button ?? order.verb,
        run: () => giveToEach(order, agents),
      });
    },
  };
}

export function subjectOf(agents: readonly Agent[]): string {
  return agents.length === 1 ? (agents[0]?.name ?? '') : count(agents.length, 'agent');
}

/** The parts of an action that say whether it suits the marked agents, or else the selected one. */
export function suiting(orderNow: () => Pick<Order, 'verb' | 'whyNot'>): Pick<Action, 'view' | 'label' | 'whyNot'> {
  return {
    view: 'agents',
    label: () => orderNow().verb.toLowerCase(),
    whyNot() {
      const [order, agents] = [orderNow(), targets()];
      const [first] = agents;
      if (!first) return NO_AGENT;
      if (agents.some((agent) => !order.whyNot(agent))) return undefined;
      return `${first.name} ${order.whyNot(first)}${agents.length > 1 ? ', and it suits no other marked agent' : ''}`;
    },
  };
}

export async function giveToEach(order: Order, agents: readonly Agent[]): Promise<void> {
  clearMarks();
  order.onGiven?.(agents.filter((agent) => !order.whyNot(agent)));
  const results = await Promise.all(agents.map((agent) => giveTo(order, agent)));
  const [only] = results;
  if (only && results.length === 1) return notify(only.text, only.status === 'done' ? 'news' : 'error');

  const done = results.filter(({status}) => status === 'done');
  const title = `${order.verb}: ${done.length} of ${results.length} done`;
  // A sheet takes the keys that the operator is typing by then, which is worth it only if there is trouble to read.
  if (done.length === results.length) return notify([title, ...done.slice(0, 3).map(({text}) => text)].join('. '));
  if (!isAtRest()) {
    const others = results.filter(({status}) => status !== 'done').map(({text}) => text);
    return notify([title, ...others.slice(0, 3)].join('. '), 'warning');
  }
  withdrawNews();
  openSheet(title, (width, theme) => {
    const looks = {done: ['✓', undefined], skipped: ['·', theme.muted], failed: ['✗', theme.bad]} as const;
    return documentOf(
      results.flatMap(({status, text}) => paragraph(`${looks[status][0]} ${text}`, width, looks[status][1])),
    );
  });
}

async function giveTo(order: Order, agent: Agent): Promise<Result> {
  const why = order.whyNot(agent);
  if (why) return {status: 'skipped', text: `${agent.name} ${why}`};
  try {
    return {status: 'done', text: `${agent.name} ${await order.give(agent)}`};
  } catch (error) {
    return {status: 'failed', text: `${agent.name}: ${explain(error)}`};
  }
}

function describe({name, state, changes}: Agent): string {
  return [name, state, changes?.files ? `${count(changes.files, 'file')} changed` : 'no changes'].join(' · ');
}

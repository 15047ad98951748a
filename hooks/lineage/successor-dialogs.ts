import {pointTitle} from '../../daemon-client/lineage-text.ts';
import type {Agent, AgentType} from '../../daemon-client/records/agent.ts';
import type {DecisionPoint, Succession} from '../../daemon-client/records/decision-point.ts';
import {hasEnded} from '../../daemon-client/states.ts';
import {count, oneLine} from '../../daemon-client/text.ts';
import {reveal, selectedAgent} from '../agents/selection.ts';
import {confirm, openMenu, whileWaiting, type MenuItem} from '../dialogs/menu.ts';
import {openPrompt} from '../dialogs/prompt.ts';
import {whenKnown} from '../stores/fleet.ts';
import {notify} from '../stores/notice.ts';
import {agentEnvironment, optionsStore} from '../stores/spawn-options.ts';
import {surroundings} from '../stores/surroundings.ts';
import {uiStore} from '../stores/ui.ts';
import {isShowingLineage} from './outline.ts';

const LONGEST_QUOTE = 110;

interface Choices {
  dry_run?: boolean;
  async?: boolean;
  type?: AgentType | undefined;
  reason?: string | undefined;
}

interface Offer {
  title: string;
  agent: Agent;
  lines: (plan: Succession['plan']) => string[];
  order: (choices: Choices) => Promise<Succession>;
}

export function offerRewind(agent: Agent, point: DecisionPoint): Promise<void> {
  const input = {agent: agent.id, decision_point_id: point.id, environment: agentEnvironment()};
  return offer({
    title: `Rewind ${agent.name} to ${pointTitle(point)}`,
    agent,
    lines: ({name, uncommitted}) => [
      ...(point.summary ? [quote(point.summary), ''] : []),
      `${name} starts with the files of that moment${uncommittedText(uncommitted)}. ${agent.name} is left as it is.`,
    ],
    order: (choices) => surroundings.daemon.call('decision-point.rewind', {...input, ...choices}),
  });
}

export function offerHandoff(agent: Agent): Promise<void> {
  const input = {agent: agent.id, environment: agentEnvironment()};
  return offer({
    title: `Hand off ${agent.name}`,
    agent,
    lines: ({name, uncommitted, stops_original: stops}) => [
      `${name} starts with its files${uncommittedText(uncommitted)}, its goal and a short brief.`,
      `${agent.name} ${stops ? 'is stopped, and ' : ''}keeps its checkout.`,
      ...(agent.comments > 0
        ? [`It also keeps ${count(agent.comments, 'review comment')} that you have not sent.`]
        : []),
    ],
    order: (choices) => surroundings.daemon.call('agent.wip-handoff', {...input, ...choices}),
  });
}

export function offerRecreation(agent: Agent): void {
  const {id, name, state, changes, base} = agent;
  const isLaunched = state !== 'stopped' && state !== 'discarded';
  const lines = [
    `A fresh agent takes its name and goal, with a new conversation and a new checkout of ${base}.`,
    ...(isLaunched ? [] : ['It is not launched until you resume it.']),
    ...(hasEnded(state) ? [] : ['All processes of this one end.']),
    ...(changes?.files ? [`Its ${count(changes.files, 'changed file')} will stay with ${name}-old.`] : []),
  ];
  confirm(`Recreate ${name}?`, lines, {
    label: 'Recreate',
    async run() {
      const input = {agent: id, async: true, environment: agentEnvironment()};
      const successor = await surroundings.daemon.call('agent.recreate', input);
      notify(`${name} is recreated`);
      turnTo(successor, agent);
    },
  });
}

export function offerCapture(agent: Agent): void {
  const capture = async (note: string) => {
    const point = await surroundings.daemon.call('decision-point.capture', {agent: agent.id, note});
    notify(`${agent.name} has ${pointTitle(point)}, to rewind to later`);
    // The timeline of an agent that has ended is not polled.
    if (!isShowingLineage()) return;
    const {loadTimeline} = await import('./loading.ts');
    (await loadTimeline(agent)).show();
  };
  openPrompt(`Capture the files of ${agent.name}`, 'What to know this point by', capture);
}

/** The menu says what a dry run has found. */
function offer(what: Offer): Promise<void> {
  return whileWaiting(what.title, what.order({dry_run: true}), ({plan}) => chooseSuccessor(what, plan, ''));
}

function chooseSuccessor(what: Offer, plan: Succession['plan'], note: string): void {
  const start = (type: AgentType): MenuItem => ({
    label: `Go on with ${type}${type === plan.type ? ', as before' : ''}`,
    async run() {
      notify(`Starting ${plan.name}…`);
      const choices = {async: true, type: type === plan.type ? undefined : type, reason: note || undefined};
      const {successor} = await what.order(choices);
      if (!successor) return;
      notify(`${successor.name} goes on from ${what.agent.name}`);
      turnTo(successor, what.agent);
    },
  });
  const writeNote = () =>
    openPrompt(`A note for ${plan.name}`, 'What it should do differently', () => Promise.resolve(), {
      verb: 'keep',
      draft: note,
      onClose: (text) => chooseSuccessor(what, plan, text),
    });

  // Only a command can do without a goal.
  const clis = plan.goal ? (optionsStore.getState().options?.runtimes ?? []) : [];
  const types = new Set([plan.type, ...clis.filter(({installed}) => installed).map(({type}) => type)]);
  openMenu({
    title: what.title,
    lines: [...what.lines(plan), ...(note ? ['', `Your note: ${quote(note)}`] : [])],
    items: [
      ...(plan.stops_original ? [{label: 'Cancel', key: 'n'}] : []),
      ...[...types].map(start),
      {label: note ? 'Change the note' : 'Add a note for it', key: 'm', run: writeNote},
    ],
  });
}

/** Unless the operator has gone on to something else. */
function turnTo({id}: Agent, predecessor: Agent): void {
  whenKnown(id, () => {
    const {dialog, focus, view} = uiStore.getState();
    const isBrowsing = !dialog && view === 'agents' && (focus === 'list' || focus === 'lineage');
    if (!isBrowsing || selectedAgent()?.id !== predecessor.id) return;
    uiStore.setState({tab: 'pane', focus: 'list'});
    reveal(id);
  });
}

function quote(text: string): string {
  const characters = [...oneLine(text)];
  return `“${characters.slice(0, LONGEST_QUOTE).join('')}${characters.length > LONGEST_QUOTE ? '…' : ''}”`;
}

function uncommittedText({length}: readonly string[]): string {
  return length > 0 ? ` (${length}${length >= 100 ? ' or more' : ''} uncommitted)` : '';
}

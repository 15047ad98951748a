import type {Agent} from '../../daemon-client/records/agent.ts';
import {hasEnded} from '../../daemon-client/states.ts';
import {count} from '../../daemon-client/text.ts';
import {childrenOf, openChildrenOf} from '../agents/children.ts';
import {positionOf, setFold} from '../agents/listing.ts';
import {select, selectedAgent} from '../agents/selection.ts';
import {hasQuestion, whyNotSteer, writeReply, writeSteering} from '../delegation/telling.ts';
import {agentById} from '../stores/fleet.ts';
import {surroundings} from '../stores/surroundings.ts';
import {uiStore} from '../stores/ui.ts';
import type {Action} from './action.ts';
import {giving, targets, type Order} from './bulk.ts';
import {onSelected} from './visiting.ts';

const FILES_NAMED = 3;
const IS_WORKER = "is a worker, in its orchestrator's checkout";

/** The parent that it is listed under, or else itself. */
function headOf(agent: Agent): Agent {
  return (positionOf(agent)?.branch && agentById(agent.parent ?? undefined)) || agent;
}

/** On a child, it folds. */
function opens(agent: Agent): boolean {
  return Boolean(positionOf(agent)?.folded);
}

function toggleFold(agent: Agent): void {
  const [{id}, fold] = [headOf(agent), opens(agent) ? 'open' : 'folded'] as const;
  select(id);
  setFold(id, fold);
}

const take: Order = {
  verb: 'Take',
  consequence: "Its changes go into its parent's files, uncommitted. A conflict changes nothing.",
  whyNot({delegation, parent}) {
    if (delegation?.policy === 'agi') return IS_WORKER;
    return parent === null ? 'has no parent to take its changes' : undefined;
  },
  async give({id, parent}) {
    const {files} = await surroundings.daemon.call('herd.take', {agent: id});
    if (files.length === 0) return 'has nothing that its parent lacks';
    const named = files.slice(0, FILES_NAMED).join(', ') + (files.length > FILES_NAMED ? ', …' : '');
    return `gave ${count(files.length, 'file')} to ${agentById(parent ?? undefined)?.name}: ${named}`;
  },
};

const closeChild: Order = {
  verb: 'Close',
  consequence: 'Its pane closes. Its report and its changes are kept.',
  whyNot({delegation, state}) {
    if (delegation?.policy !== 'herd') return delegation ? 'is a worker: stop it, or the run' : 'has no open child';
    return hasEnded(state) ? `is already ${state}` : undefined;
  },
  give: ({id}) => surroundings.daemon.call('herd.close', {agent: id}).then(() => 'is closed'),
};

const closeChildren: Order = {
  verb: 'Close the children of',
  button: 'Close them',
  consequence: 'Their panes close. Their reports and their changes are kept.',
  whyNot: (agent) => (openChildrenOf(agent).length > 0 ? undefined : 'has no open child'),
  touches: openChildrenOf,
  async give({id}) {
    const closed = await surroundings.daemon.call('herd.close', {agent: id, all: true});
    return `had ${closed.length} of its children closed`;
  },
};

const closing = () => (targets().some(({delegation}) => delegation) ? closeChild : closeChildren);

function isWorthTaking({delegation, changes}: Agent): boolean {
  return Boolean(delegation?.outcome && !delegation.taken && changes?.files);
}

export const childActions: Action[] = [
  {
    id: 'fold',
    keys: ['c'],
    summary: 'Fold the children away, or show them all',
    label: () => [selectedAgent()].map((agent) => agent && (opens(agent) ? 'unfold' : 'fold'))[0],
    ...onSelected(toggleFold, (agent) => {
      if (positionOf(headOf(agent))?.folded !== undefined) return undefined;
      return childrenOf(agent).length > 0 ? 'has no child that is listed' : 'has no children';
    }),
  },
  {
    id: 'report',
    keys: ['R'],
    summary: "Show the child's task and report",
    label: () =>
      uiStore.getState().tab === 'report' || hasEnded(selectedAgent()?.state ?? 'stopped') ? undefined : 'report',
    ...onSelected(
      () => uiStore.setState({tab: 'report', zoomed: false, focus: 'list'}),
      ({delegation}) => (delegation ? undefined : 'is not a child or a worker'),
    ),
  },
  {
    id: 'reply',
    keys: [],
    summary: "Reply to the child's question",
    ...onSelected(writeReply, (agent) => (hasQuestion(agent) ? undefined : 'has no question for a parent')),
  },
  {
    id: 'steer',
    keys: ['I'],
    summary: 'Steer the child or worker, mid-turn',
    label: 'steer',
    ...onSelected(writeSteering, whyNotSteer),
  },
  {
    id: 'take',
    keys: ['A'],
    summary: "Take the child's changes into its parent",
    ...giving(() => take),
    label: () => (targets().some(isWorthTaking) ? 'take' : undefined),
  },
  {
    id: 'close_child',
    keys: ['W'],
    summary: "Close the child, or all of the parent's",
    ...giving(closing),
    label: () => (closing() === closeChild ? 'close' : 'close children'),
  },
];

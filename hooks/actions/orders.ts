import type {Agent} from '../../daemon-client/records/agent.ts';
import {hasEnded, isActive} from '../../daemon-client/states.ts';
import {reveal} from '../agents/selection.ts';
import {fleetStore, whenKnown} from '../stores/fleet.ts';
import {surroundings} from '../stores/surroundings.ts';
import {isAtRest} from '../stores/ui.ts';
import type {Action} from './action.ts';
import {giveToEach, giving, targets, unlessBorrowed, type Order} from './bulk.ts';

const LEFT_ALONE = 'A borrowed pane goes on running, and its checkout is left alone.';

const isNow = ({state}: Agent) => `is ${state}`;
const unlessPruned = ({pruned}: Agent) => (pruned ? 'has been pruned' : undefined);

/** The IDs of each discard that was ordered here, oldest first. */
const discards: string[][] = [];

const pause: Order = {
  verb: 'Pause',
  whyNot: (agent) =>
    unlessBorrowed(agent) ?? (isActive(agent.state) || agent.state === 'dormant' ? undefined : isNow(agent)),
  give: async ({id}) => isNow(await surroundings.daemon.call('agent.pause', {agent: id})),
};

const resume: Order = {
  verb: 'Resume',
  whyNot: (agent) =>
    hasEnded(agent.state) || ['paused', 'retrying', 'dormant'].includes(agent.state)
      ? (unlessBorrowed(agent) ?? unlessPruned(agent))
      : `is already ${agent.state}`,
  give: async ({id}) => isNow(await surroundings.daemon.call('agent.resume', {agent: id, async: true})),
};

const unpause: Order = {
  ...resume,
  verb: 'Unpause',
  whyNot: (agent) => (agent.state === 'paused' ? undefined : isNow(agent)),
};

const stop: Order = {
  verb: 'Stop',
  consequence: 'All processes end. The work is kept, and can be resumed.',
  ifBorrowed: LEFT_ALONE,
  whyNot: (agent) => (hasEnded(agent.state) ? `is already ${agent.state}` : undefined),
  async give({id}) {
    const agent = await surroundings.daemon.call('agent.stop', {agent: id});
    return agent.completed ? isNow(agent) : 'is still stopping';
  },
};

const discard: Order = {
  verb: 'Discard',
  consequence: 'All processes end and the row goes. This can be undone.',
  ifBorrowed: LEFT_ALONE,
  whyNot: ({state}) => (state === 'discarded' ? 'is already discarded' : undefined),
  onGiven: (agents) => discards.push(agents.map(({id}) => id)),
  async give({id}) {
    const agent = await surroundings.daemon.call('agent.discard', {agent: id});
    return agent.completed ? isNow(agent) : 'is still being discarded';
  },
};

const restore: Order = {
  verb: 'Restore',
  whyNot: (agent) => (hasEnded(agent.state) ? (unlessBorrowed(agent) ?? unlessPruned(agent)) : isNow(agent)),
  give: async ({id}) => `is restored, and ${(await surroundings.daemon.call('agent.restore', {agent: id})).state}`,
};

/** The latest discard that was ordered here and still stands, or else the agent that was discarded last. */
function lastDiscarded(): Agent[] {
  const discarded = [...fleetStore.getState().agents.values()].filter(({state}) => state === 'discarded');
  const latest = discarded.toSorted((one, other) => one.state_since.localeCompare(other.state_since)).at(-1);
  const batch = latest && (discards.findLast((ids) => ids.includes(latest.id)) ?? [latest.id]);
  return discarded.filter(({id}) => batch?.includes(id));
}

async function undoDiscard(): Promise<void> {
  const agents = lastDiscarded();
  await giveToEach(restore, agents);
  const [first] = agents;
  if (first)
    whenKnown(
      first.id,
      () => isAtRest() && reveal(first.id),
      ({state}) => state !== 'discarded',
    );
}

export const orderActions: Action[] = [
  {
    id: 'pause',
    keys: ['U'],
    summary: 'Pause or unpause the agent',
    ...giving(() =>
      targets().some(({state}) => state === 'paused') && targets().every(pause.whyNot) ? unpause : pause,
    ),
  },
  {id: 'resume', keys: ['r'], summary: "Resume the agent's conversation", ...giving(() => resume)},
  {
    id: 'stop',
    keys: ['x'],
    summary: 'Stop the agent and keep its checkout',
    synonyms: 'kill end',
    ...giving(() => stop),
  },
  {id: 'discard', keys: ['X'], summary: 'Discard the agent', synonyms: 'delete remove', ...giving(() => discard)},
  {
    id: 'undo_discard',
    keys: ['z'],
    summary: 'Undo the last discard',
    label: 'undo discard',
    whyNot: () => (lastDiscarded().length === 0 ? 'No agent is discarded' : undefined),
    run: undoDiscard,
  },
  {id: 'restore', keys: [], summary: 'Restore the agent, or its checkout', ...giving(() => restore)},
];

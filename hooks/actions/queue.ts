import {landingText} from '../../daemon-client/landing-text.ts';
import {isInQueue, type Landing} from '../../daemon-client/records/landing.ts';
import {count} from '../../daemon-client/text.ts';
import {reveal} from '../agents/selection.ts';
import {confirm, openMenu} from '../dialogs/menu.ts';
import {agentIdsOf} from '../landing/items.ts';
import {landingStore, selectedItem} from '../landing/selection.ts';
import {showDiffOf} from '../review/friend-diff.ts';
import {agentById, fleetStore, whenKnown} from '../stores/fleet.ts';
import {inBackground, notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import type {Action} from './action.ts';

type Parts = Pick<Action, 'place' | 'whyNot' | 'run'>;

/** `whyNot` gives the rest of a sentence that starts with "The landing of NAME". */
function onLanding(
  run: (landing: Landing) => void | Promise<void>,
  whyNot: (landing: Landing) => string | undefined,
): Parts {
  const selected = () => [selectedItem()].find((item) => item?.kind === 'landing')?.landing;
  return {
    place: 'landing',
    whyNot() {
      const landing = selected();
      const why = landing && whyNot(landing);
      return landing ? why && `The landing of ${landing.agent_name} ${why}` : 'No landing is selected';
    },
    run() {
      const landing = selected();
      return landing && run(landing);
    },
  };
}

/** A conflict has two agents to choose from. */
function onAgent(go: (id: string) => void): Parts {
  const agents = () =>
    [selectedItem() ?? []]
      .flat()
      .flatMap(agentIdsOf)
      .flatMap((id) => agentById(id) ?? []);
  return {
    place: 'landing',
    whyNot: () => (agents().length > 0 ? undefined : 'No landing or conflict is selected'),
    run() {
      const items = agents().map(({id, name}) => ({label: name, run: () => go(id)}));
      return items.length === 1 ? items[0]?.run() : openMenu({title: 'Which agent?', items});
    },
  };
}

async function steer(verb: 'approve' | 'cancel' | 'retry', landing: Landing): Promise<void> {
  showOutcome(landing, await surroundings.daemon.call(`landing.${verb}`, {landing: landing.id}));
}

function showOutcome({id}: Landing, landing: Landing): void {
  notify(`${landing.agent_name}: ${landingText(landing, Date.now())}`);
  // A retry is a landing of its own, and the cursor goes with it.
  const follow = () => selectedItem()?.key === id && landingStore.setState({key: landing.id});
  if (landing.id !== id) whenKnown(landing.agent_id, follow, (agent) => agent.landing?.id === landing.id);
}

/** A fix that is not committed would be left out, and the same commit would fail again. */
async function retry(landing: Landing): Promise<void> {
  const {agent_id: agent, agent_name: name, cause, order, mode} = landing;
  if (cause !== 'check_failed' && cause !== 'conflict') return steer('retry', landing);

  const {daemon} = surroundings;
  const terms = {agent, mode, friend: landing.friend ?? undefined};
  const {uncommitted} = await daemon.call('landing.plan', terms);
  if (uncommitted.length === 0) return steer('retry', landing);
  const commitAndRetry = async () =>
    showOutcome(landing, await daemon.call(`agent.${order}`, {...terms, commit: true}));
  openMenu({
    title: `Retry the landing of ${name}?`,
    lines: [`It has ${count(uncommitted.length, 'uncommitted file')}.`],
    items: [
      {label: 'Commit and try again', key: 'y', run: commitAndRetry},
      {label: 'Try its latest commit again', key: 'r', run: () => steer('retry', landing)},
      {label: 'Cancel', key: 'n'},
    ],
  });
}

function askToCancel(landing: Landing): void {
  const lines = [
    `It leaves the queue for ${landing.target}, and its checks end. The work is kept, and can be retried.`,
  ];
  confirm(`Take ${landing.agent_name} out of the queue?`, lines, {
    label: 'Take it out',
    run: () => steer('cancel', landing),
  });
}

function unlessCancellable({status}: Landing): string | undefined {
  if (status === 'publishing') return 'is being published, and it is too late to stop it';
  if (status === 'pr_open') return 'is a pull request. Close that to cancel it.';
  return isInQueue(status) ? undefined : 'is over';
}

function unlessRetriable(landing: Landing): string | undefined {
  if (landing.status !== 'rejected' && landing.status !== 'cancelled') return 'is neither rejected nor cancelled';
  return agentById(landing.agent_id)?.landing?.id === landing.id ? undefined : 'has been followed by a later one';
}

/** The one that it would change places with. */
function neighbourOf({project, target, position}: Landing, step: 1 | -1): Landing | undefined {
  const {landings} = fleetStore.getState();
  return landings.find(
    (other) => other.project === project && other.target === target && other.position === (position ?? NaN) + step,
  );
}

function moving(step: 1 | -1): Parts {
  return onLanding(
    async ({id, position}) => {
      await surroundings.daemon.call('landing.move', {landing: id, position: (position ?? 0) + step});
    },
    (landing) => {
      if (landing.status !== 'queued') return 'is not waiting for its turn, so it cannot be moved';
      const neighbour = neighbourOf(landing, step);
      return neighbour?.status === 'queued' ? undefined : `is already ${step < 0 ? 'next' : 'last'}`;
    },
  );
}

export const queueActions: Action[] = [
  {
    id: 'approve_landing',
    keys: ['y'],
    summary: 'Approve the landing',
    label: 'approve',
    ...onLanding(
      (landing) => steer('approve', landing),
      ({status}) => (status === 'awaiting_approval' ? undefined : 'needs no approval'),
    ),
  },
  {
    id: 'cancel_landing',
    keys: ['x'],
    summary: 'Cancel the landing',
    label: 'cancel',
    ...onLanding(askToCancel, unlessCancellable),
  },
  {
    id: 'retry_landing',
    keys: ['r'],
    summary: 'Retry the landing',
    label: 'retry',
    ...onLanding(retry, unlessRetriable),
  },
  {id: 'landing_earlier', keys: ['<'], summary: 'Move the landing up its queue', label: 'move up', ...moving(-1)},
  {id: 'landing_later', keys: ['>'], summary: 'Move the landing down its queue', label: 'move down', ...moving(1)},
  {id: 'landing_agent', keys: ['enter'], summary: "Go to the landing's agent", label: 'agent', ...onAgent(reveal)},
  {
    id: 'landing_diff',
    keys: ['d'],
    summary: "Show the diff of the landing's agent",
    label: 'diff',
    ...onAgent((id) => {
      const landing = [selectedItem()].find((item) => item?.kind === 'landing')?.landing;
      inBackground(showDiffOf({id, name: landing?.agent_name ?? ''}, landing?.friend));
    }),
  },
];

import {isPi} from '../../daemon-client/pi-types.ts';
import {forkTypes, type Agent} from '../../daemon-client/records/agent.ts';
import {isActive} from '../../daemon-client/states.ts';
import {selectedAgent} from '../agents/selection.ts';
import {confirm, openMenu} from '../dialogs/menu.ts';
import {showFork, shownFork} from '../pane/shown-fork.ts';
import {notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {uiStore} from '../stores/ui.ts';
import type {Action} from './action.ts';
import {onSelected} from './visiting.ts';

function showPane(agentId: string, number: number | undefined): void {
  showFork(agentId, number);
  uiStore.setState({tab: 'pane', zoomed: false});
}

function whyNotFork({host, state, borrowed}: Agent): string | undefined {
  if (borrowed) return 'is borrowed';
  if (host === 'none') return 'has no pane to fork';
  return isActive(state) ? undefined : `is ${state}`;
}

function chooseType(agent: Agent): void {
  const {id, name} = agent;
  const own = isPi(agent.type) ? 'pi' : agent.type;
  const types = forkTypes.toSorted((one, other) => Number(other === own) - Number(one === own));
  openMenu({
    title: `Fork ${name}`,
    lines: ['Opens another pane in the same checkout. Both can change its files.'],
    items: types.map((type) => ({
      label: `${type}, with ${type === own ? 'a copy of its conversation' : 'its goal'}`,
      async run() {
        notify(`Forking ${name}…`);
        const {fork} = await surroundings.daemon.call('agent.fork', {agent: id, type});
        showPane(id, fork.number);
        notify(`${name} has fork ${fork.number}`);
      },
    })),
  });
}

function showNextPane(agent: Agent): void {
  const after = shownFork(agent)?.number ?? 0;
  showPane(agent.id, agent.forks.find(({number}) => number > after)?.number);
}

function closeShownFork(agent: Agent): void {
  const fork = shownFork(agent)?.number;
  confirm(`Close fork ${fork} of ${agent.name}?`, ['The agent goes on, and what the fork has changed stays.'], {
    label: 'Close',
    async run() {
      await surroundings.daemon.call('agent.unfork', {agent: agent.id, fork});
      notify(`Closed fork ${fork} of ${agent.name}`);
    },
  });
}

export const forkingActions: Action[] = [
  {
    id: 'fork',
    keys: ['f'],
    summary: 'Fork: open another pane on the conversation',
    label: 'fork',
    ...onSelected(chooseType, whyNotFork),
  },
  {
    id: 'next_pane',
    keys: ['F'],
    summary: "Switch between the agent's pane and its forks",
    label: () => (selectedAgent()?.forks.length ? 'next pane' : undefined),
    ...onSelected(showNextPane, ({forks}) => (forks.length > 0 ? undefined : 'has no fork')),
  },
  {
    id: 'unfork',
    keys: [],
    summary: 'Close the fork that is shown',
    ...onSelected(closeShownFork, (agent) => (shownFork(agent) ? undefined : 'shows no fork')),
  },
];

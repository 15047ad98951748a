import type {Member} from '../../daemon-client/records/node.ts';
import {confirm} from '../dialogs/menu.ts';
import {openSpawnForm, spawnStore} from '../dialogs/spawn-form.ts';
import {fieldWith} from '../input/text-field.ts';
import {selectedNode} from '../nodes/cursor.ts';
import {setFilter} from '../stores/filter.ts';
import {notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {uiStore} from '../stores/ui.ts';
import type {Action} from './action.ts';

const unlessReachable = ({name, unreachable_since: since}: Member) => (since ? `${name} is unreachable` : undefined);

function onNode(run: (node: Member) => void | Promise<void>, whyNot?: (node: Member) => string | undefined) {
  return {
    place: 'nodes',
    whyNot() {
      const node = selectedNode();
      return node ? whyNot?.(node) : 'No node is selected';
    },
    run() {
      const node = selectedNode();
      return node && run(node);
    },
  } satisfies Partial<Action>;
}

function showAgents({name}: Member): void {
  setFilter('agents', `node:${name}`);
  uiStore.setState({view: 'agents'});
}

function spawnOn({name}: Member): void {
  openSpawnForm();
  spawnStore.setState(({draft}) => ({draft: {...draft, node: fieldWith(name)}}));
}

async function switchDraining({name, draining}: Member): Promise<void> {
  await surroundings.daemon.call(draining ? 'node.resume' : 'node.drain', {node: name});
  notify(draining ? `${name} gets agents again` : `${name} gets no more agents, unless you name it`);
}

function askToForget({name}: Member): void {
  const lines = [
    'It and its agents leave the lists. Nothing on that machine changes, and it is listed again if it comes back.',
  ];
  confirm(`Forget ${name}?`, lines, {
    label: 'Forget',
    run: async () => void (await surroundings.daemon.call('node.forget', {node: name})),
  });
}

export const nodeActions: Action[] = [
  {id: 'node_agents', keys: ['enter'], summary: "Show the node's agents", label: 'agents', ...onNode(showAgents)},
  {
    id: 'new_on_node',
    keys: ['n'],
    summary: 'Start an agent on the node',
    label: 'new',
    ...onNode(spawnOn, unlessReachable),
  },
  {
    id: 'drain_node',
    keys: ['p'],
    summary: 'Drain the node, or resume it',
    label: () => (selectedNode()?.draining ? 'resume' : 'drain'),
    ...onNode(switchDraining, unlessReachable),
  },
  {
    id: 'forget_node',
    keys: ['x'],
    summary: 'Forget a node that is unreachable',
    label: 'forget',
    ...onNode(askToForget, (node) => (node.unreachable_since ? undefined : `${node.name} is reachable`)),
  },
];

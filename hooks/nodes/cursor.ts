import {createStore} from 'zustand/vanilla';
import type {Member} from '../../daemon-client/records/node.ts';
import {valueOf} from '../input/text-field.ts';
import {compileFilter, filterStore} from '../stores/filter.ts';
import {fleetStore} from '../stores/fleet.ts';

const FILTER_FIELDS: Record<string, (node: Member) => string> = {standing: ({standing}) => standing};

export const nodeCursorStore = createStore<{name: string | undefined}>(() => ({name: undefined}));

export function shownNodes(): Member[] {
  const textOf = ({name, labels, runtimes, homes}: Member) => [name, labels, runtimes, homes].flat().join(' ');
  const matches = compileFilter(valueOf(filterStore.getState().nodes), FILTER_FIELDS, textOf);
  return fleetStore.getState().cluster?.nodes.filter(matches) ?? [];
}

export function selectedNode(): Member | undefined {
  const nodes = shownNodes();
  return nodes.find(({name}) => name === nodeCursorStore.getState().name) ?? nodes[0];
}

export function moveInNodes(steps: number): void {
  const nodes = shownNodes();
  const index = nodes.findIndex(({name}) => name === selectedNode()?.name) + steps;
  nodeCursorStore.setState({name: nodes[Math.max(0, Math.min(nodes.length - 1, index))]?.name});
}

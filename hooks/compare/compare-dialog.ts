import type {Contender} from '../../daemon-client/compare-text.ts';
import type {Agent} from '../../daemon-client/records/agent.ts';
import {openMenu, whileWaiting} from '../dialogs/menu.ts';
import {openSheet, sheetViewer} from '../dialogs/sheet.ts';
import {askToLand, askToLandWinner} from '../landing/land-dialog.ts';
import {revealDiff} from '../review/visit.ts';
import {agentById, fleetStore} from '../stores/fleet.ts';
import {notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {uiStore} from '../stores/ui.ts';
import {textContent} from '../viewer/text-document.ts';
import {compareContent} from './compare-document.ts';

const WIDTH = 110;

export function rivalsOf({id, comparison}: Agent): Agent[] {
  if (comparison === null) return [];
  const isRival = (other: Agent) => other.comparison === comparison && other.id !== id && other.state !== 'discarded';
  return [...fleetStore.getState().agents.values()].filter(isRival);
}

/** Compares these agents, or a single one with its rivals. */
export function openComparison([first, ...others]: readonly Agent[], order: 'show' | 'check' = 'show'): Promise<void> {
  const input = {agent: first?.id ?? '', with: others.map(({id}) => id).join(',') || undefined};
  const {daemon} = surroundings;
  const call =
    order === 'show' ? daemon.call('compare.show', input) : daemon.call('compare.check', {...input, async: true});
  return whileWaiting('Compare', call, offer);
}

function offer(contenders: readonly Contender[]): void {
  openMenu({
    title: 'Compare',
    width: WIDTH,
    content: compareContent(asTheyAreNow(contenders)),
    items: [
      {label: 'Run the checks on each', key: 'c', run: () => openComparison(contenders, 'check')},
      ...contenders.map((contender) => ({label: `${contender.name}…`, run: () => lookAt(contender, contenders)})),
    ],
  });

  const {dialog} = uiStore.getState();
  const unsubscribe = fleetStore.subscribe(() => {
    if (uiStore.getState().dialog === dialog) sheetViewer.update(compareContent(asTheyAreNow(contenders)));
    else unsubscribe();
  });
}

function asTheyAreNow(contenders: readonly Contender[]): Contender[] {
  return contenders.map((contender) => ({...contender, ...agentById(contender.id)}));
}

function lookAt(contender: Contender, all: readonly Contender[]): void {
  const agent = agentById(contender.id) ?? contender;
  const rivals = rivalsOf(agent);
  const land =
    rivals.length > 0
      ? {label: 'Land it, and discard its rivals…', run: () => askToLandWinner(agent, rivals)}
      : {label: 'Land it…', run: () => askToLand([agent])};
  openMenu({
    title: agent.name,
    lines: [agent.trial?.reason ?? 'Its checks have not been run.'],
    items: [
      {label: 'Show its diff', key: 'd', run: () => revealDiff(agent.id)},
      {label: 'Show what its checks printed', key: 'l', run: () => showLog(agent)},
      {...land, key: 'L'},
      {label: 'Back', key: 'b', run: () => openComparison(all)},
    ],
  });
}

function showLog({id, name}: Agent): Promise<void> {
  const title = `Checks of ${name}`;
  return whileWaiting(title, surroundings.daemon.call('compare.log', {agent: id}), ({text}) => {
    if (!text) return notify(`No check has run on the work of ${name}`);
    openSheet(title, textContent([{text}]), WIDTH);
    sheetViewer.scrollBy(Infinity);
  });
}

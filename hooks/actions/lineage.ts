import type {Agent} from '../../daemon-client/records/agent.ts';
import {selectedAgent} from '../agents/selection.ts';
import {offerCapture, offerHandoff, offerRecreation, offerRewind} from '../lineage/successor-dialogs.ts';
import {currentStop, enterOutline, isShowingLineage, shownTimeline, visitRelative} from '../lineage/outline.ts';
import {uiStore} from '../stores/ui.ts';
import {stepping, type Action, type Step} from './action.ts';
import {NO_AGENT} from './bulk.ts';
import {onSelected} from './visiting.ts';

function unlessCheckedOut({pruned, changes}: Agent): string | undefined {
  if (pruned) return 'has been pruned';
  return changes ? undefined : 'has no checkout yet';
}

function unlessItHasFiles(agent: Agent): string | undefined {
  return agent.checkout_type === 'read_only_symlink' ? 'has no files of its own' : unlessCheckedOut(agent);
}

/** What Enter would do in the Lineage tab, or why it can do nothing. */
function opening(): Step {
  const [agent, stop] = [selectedAgent(), currentStop()];
  if (!agent || !stop) return NO_AGENT;
  if (uiStore.getState().focus !== 'lineage') return {label: 'browse', run: () => enterOutline()};
  if (stop.point) {
    const why = unlessItHasFiles(agent);
    return why ? `${agent.name} ${why}` : {label: 'rewind to here', run: () => offerRewind(agent, stop.point)};
  }
  if (stop.key !== agent.id) return {label: `go to ${stop.member.agent.name}`, run: () => visitRelative(stop.key)};
  return shownTimeline()
    ? 'Move to a relative to go to it, or to a point to rewind to it'
    : 'The timeline is on its way';
}

export const lineageActions: Action[] = [
  {
    id: 'timeline',
    keys: ['T'],
    summary: 'Show the lineage, and pick a turn to rewind to',
    label: () => (isShowingLineage() ? undefined : 'rewind'),
    ...onSelected(() => enterOutline()),
  },
  {
    id: 'capture',
    keys: ['B'],
    summary: 'Capture the files, as a bookmark to rewind to',
    label: 'capture',
    ...onSelected(offerCapture, unlessItHasFiles),
  },
  {
    id: 'handoff',
    keys: ['O'],
    summary: 'Hand off the work to a successor',
    label: 'hand off',
    ...onSelected(offerHandoff, unlessCheckedOut),
  },
  {id: 'recreate', keys: [], summary: 'Recreate: put a fresh agent in its place', ...onSelected(offerRecreation)},
];

export const lineageTabActions: Action[] = [
  {
    id: 'open_lineage',
    keys: ['enter'],
    summary: 'Browse; go to a relative; rewind to a point',
    ...stepping('lineage', opening),
  },
];

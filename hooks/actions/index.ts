import {createStore} from 'zustand/vanilla';
import {reveal, settleSelection} from '../agents/selection.ts';
import {openPalette, type PaletteEntry} from '../dialogs/palette.ts';
import {openSheet} from '../dialogs/sheet.ts';
import {searchEntry} from '../history/search.ts';
import type {Typed} from '../input/input.ts';
import {isShowingLineage} from '../lineage/outline.ts';
import {fleetStore} from '../stores/fleet.ts';
import {inBackground, notify} from '../stores/notice.ts';
import {isShowingDiff, isShowingTab, uiStore} from '../stores/ui.ts';
import type {Action, ActionGroup, Place} from './action.ts';
import {arrangingActions} from './arranging.ts';
import {agentBeadAction, boardActions} from './board.ts';
import {registerAction} from './borrowing.ts';
import {childActions} from './delegating.ts';
import {fleetActions} from './fleet.ts';
import {forkingActions} from './forking.ts';
import {HELP_WIDTH, helpContent, keyGroups} from './help.ts';
import {replayAction, searchAction} from './history.ts';
import {buildKeymap, slotOf, type KeySettings} from './keymap.ts';
import {landingActions, pruneAction} from './landing.ts';
import {lineageActions, lineageTabActions} from './lineage.ts';
import {messagingActions} from './messaging.ts';
import {movingActions} from './moving.ts';
import {nodeActions} from './nodes.ts';
import {missionActions, runActions} from './orchestrating.ts';
import {orderActions} from './orders.ts';
import {profilesAction, refreshAction} from './profiles.ts';
import {queueActions} from './queue.ts';
import {reportActions} from './reports.ts';
import {diffActions, reviewActions} from './reviewing.ts';
import {suggestActions} from './suggesting.ts';
import {visitingActions} from './visiting.ts';

const findingActions: Action[] = [
  {id: 'palette', keys: [':'], summary: 'Find any action, view or agent', label: 'commands', run: showPalette},
  searchAction,
  {id: 'help', keys: ['?'], summary: 'Show the keys', label: 'help', run: showHelp},
];

export const actionGroups: readonly ActionGroup[] = [
  {
    title: 'On the selected agent',
    actions: [...visitingActions, replayAction, ...forkingActions, ...lineageActions, agentBeadAction],
  },
  {
    title: 'On the selected agent, or on every marked one',
    actions: [...orderActions, ...landingActions, ...messagingActions, refreshAction],
  },
  {title: 'On a parent, a child or an orchestrator', actions: [...childActions, ...runActions]},
  {title: 'In the Mission tab', actions: missionActions},
  {title: 'In the Diff tab', actions: diffActions},
  {title: 'In a review', actions: reviewActions},
  {title: 'In the Lineage tab', actions: lineageTabActions},
  {title: 'In the Landing view', actions: queueActions},
  {title: 'In the Board view', actions: boardActions},
  {title: 'In the Suggest view, and in `caco suggest`', actions: suggestActions},
  {title: 'In the Nodes view', actions: nodeActions},
  {
    title: 'Everywhere',
    actions: [...findingActions, ...reportActions, profilesAction, registerAction, pruneAction, ...fleetActions],
  },
  {title: 'Arranging', actions: arrangingActions},
  {title: 'Moving', actions: movingActions},
];

const PLACES: Record<Place, string> = {
  diff: 'the Diff tab',
  review: 'a review of a diff',
  lineage: 'the Lineage tab',
  mission: 'the Mission tab',
  landing: 'the Landing view',
  board: 'the Board view',
  suggest: 'the Suggest view',
  nodes: 'the Nodes view',
};

/** What the inline picker has of the cockpit's other actions, besides those that move. */
const ALSO_INLINE = ['palette', 'help', 'filter', 'scrollback', 'back', 'redraw', 'quit'];

const actions = actionGroups.flatMap((group) => group.actions);

export const keymapStore = createStore(() => buildKeymap(actions, {}));

export function keyProblems(settings: KeySettings): string[] {
  return buildKeymap(actions, settings).problems;
}

export function followKeySettings(): void {
  fleetStore.subscribe(({node}, before) => {
    if (!node || node === before.node) return;
    keymapStore.setState(buildKeymap(actions, node.cockpit.keys));
    const {problems} = keymapStore.getState();
    if (problems.length > 0) notify(`config.yaml: ${problems.join('. ')}`, 'warning');
  });
}

export function actionById(id: string): Action {
  const action = actions.find((known) => known.id === id);
  if (!action) throw new Error(`There is no action ${id}`);
  return action;
}

export function keyFor(action: Action): string | undefined {
  return keymapStore.getState().keysOf.get(action)?.[0];
}

/** An action's key, for a sentence. One that has none is found in the palette. */
export function keyText(id: string): string {
  return keyFor(actionById(id)) ?? ':';
}

export function currentPlace(): Place | undefined {
  const {view, focus} = uiStore.getState();
  if (view === 'landing' || view === 'board' || view === 'suggest' || view === 'nodes') return view;
  if (isShowingLineage()) return 'lineage';
  if (isShowingTab('mission')) return 'mission';
  if (!isShowingDiff()) return undefined;
  return focus === 'review' ? 'review' : 'diff';
}

/** What a key does just now. */
export function actionOfKey(key: string): Action | undefined {
  const {actionOf} = keymapStore.getState();
  return actionOf.get(slotOf(key, currentPlace())) ?? actionOf.get(key);
}

/** The action as it is in the view that is open. */
export function inThisView(action: Action): Pick<Action, 'view' | 'label' | 'whyNot' | 'run'> {
  return (uiStore.getState().view === 'inbox' && action.inInbox) || action;
}

/** Whether it exists here at all: the inline picker has no other view to go to. */
function isOffered({id, place, view, isMotion}: Action): boolean {
  if (!uiStore.getState().isInline) return true;
  return place === 'suggest' ? id !== 'suggestion_agent' : (isMotion && !view) || ALSO_INLINE.includes(id);
}

export function whyUnavailable(action: Action): string | undefined {
  if (!isOffered(action)) return 'That works in the cockpit, which `caco` opens';
  if (action.place && action.place !== currentPlace()) return `That works in ${PLACES[action.place]}`;
  const {view, whyNot} = inThisView(action);
  return view && view !== uiStore.getState().view ? `That works in the ${view} view` : whyNot?.();
}

export function perform(action: Action): void {
  if (!action.isMotion) settleSelection();
  const why = whyUnavailable(action);
  if (why) notify(why, 'warning');
  else inBackground(inThisView(action).run());
}

/** Pasted text is never taken for keys. */
export function pressKey(input: Typed): void {
  const action = input.kind === 'key' ? actionOfKey(input.name) : undefined;
  if (action) perform(action);
}

/** The keys of the place that the operator is in come first. */
function showHelp(): void {
  const here = currentPlace();
  const rank = ({actions: [first]}: ActionGroup) => (here && first?.place === here ? 0 : 1);
  const groups = actionGroups
    .map((group) => ({...group, actions: group.actions.filter(isOffered)}))
    .filter((group) => group.actions.length > 0)
    .sort((one, other) => rank(one) - rank(other));
  const keys = keyGroups(groups, keymapStore.getState(), {hasReplays: !uiStore.getState().isInline});
  openSheet('Keys', helpContent(keys), HELP_WIDTH, showPalette);
}

function showPalette(): void {
  const actionEntries = actions
    .filter(isOffered)
    .filter(({id, isMotion}) => !isMotion && id !== 'palette')
    .map((action): PaletteEntry => ({
      title: action.summary,
      synonyms: action.synonyms,
      aside: keyFor(action) ?? '',
      whyNot: whyUnavailable(action),
      run: () => perform(action),
    }));
  if (uiStore.getState().isInline)
    return openPalette(actionEntries, undefined, {title: 'Commands', hint: 'an action', verb: 'run'});

  const agentEntries = [...fleetStore.getState().agents.values()]
    .filter(({state}) => state !== 'discarded')
    .map(({id, name, state, project}): PaletteEntry => ({
      title: `${name} (${project})`,
      aside: state,
      run: () => reveal(id),
    }));
  openPalette([...actionEntries, ...agentEntries], searchEntry);
}

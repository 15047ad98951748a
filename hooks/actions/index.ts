import {createStore} from 'zustand/vanilla';
import {reveal, settleSelection} from '../agents/selection.ts';
import {openPalette, type PaletteEntry} from '../dialogs/palette.ts';
import {openSheet} from '../dialogs/sheet.ts';
import type {Typed} from '../input/input.ts';
import {fleetStore} from '../stores/fleet.ts';
import {inBackground, notify} from '../stores/notice.ts';
import {uiStore} from '../stores/ui.ts';
import type {Action, ActionGroup} from './action.ts';
import {arrangingActions} from './arranging.ts';
import {fleetActions} from './fleet.ts';
import {HELP_WIDTH, helpContent, keyGroups} from './help.ts';
import {buildKeymap, type KeySettings} from './keymap.ts';
import {messagingActions} from './messaging.ts';
import {movingActions} from './moving.ts';
import {orderActions} from './orders.ts';
import {reportActions} from './reports.ts';
import {visitingActions} from './visiting.ts';

const findingActions: Action[] = [
  {id: 'palette', keys: [':'], summary: 'Find any action, view or agent', label: 'commands', run: showPalette},
  {id: 'help', keys: ['?'], summary: 'Show the keys', label: 'help', run: showHelp},
];

export const actionGroups: readonly ActionGroup[] = [
  {title: 'On the selected agent', actions: visitingActions},
  {title: 'On the selected agent, or on every marked one', actions: [...orderActions, ...messagingActions]},
  {title: 'Everywhere', actions: [...findingActions, ...reportActions, ...fleetActions]},
  {title: 'Arranging', actions: arrangingActions},
  {title: 'Moving', actions: movingActions},
];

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

/** The action as it is in the view that is open. */
export function inThisView(action: Action): Pick<Action, 'view' | 'label' | 'whyNot' | 'run'> {
  return (uiStore.getState().view === 'inbox' && action.inInbox) || action;
}

export function whyUnavailable(action: Action): string | undefined {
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
  const action = input.kind === 'key' ? keymapStore.getState().actionOf.get(input.name) : undefined;
  if (action) perform(action);
}

function showHelp(): void {
  openSheet('Keys', helpContent(keyGroups(actionGroups, keymapStore.getState())), HELP_WIDTH);
}

function showPalette(): void {
  const actionEntries = actions
    .filter(({id, isMotion}) => !isMotion && id !== 'palette')
    .map((action): PaletteEntry => ({
      title: action.summary,
      aside: keyFor(action) ?? '',
      whyNot: whyUnavailable(action),
      run: () => perform(action),
    }));
  const agentEntries = [...fleetStore.getState().agents.values()]
    .filter(({state}) => state !== 'discarded')
    .map(({id, name, state, project}): PaletteEntry => ({
      title: `${name} (${project})`,
      aside: state,
      run: () => reveal(id),
    }));
  openPalette([...actionEntries, ...agentEntries]);
}

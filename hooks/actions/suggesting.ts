import {whyNotRunnable} from '../../daemon-client/suggestion-text.ts';
import {reveal} from '../agents/selection.ts';
import {agentById, fleetStore} from '../stores/fleet.ts';
import {showAboutSet} from '../suggest/about.ts';
import {askAgain, askWithPrompt, chooseScope} from '../suggest/asking.ts';
import {browseSets, turnSet} from '../suggest/browsing.ts';
import {askToCancel, runIfSeen} from '../suggest/running.ts';
import {chosen, isRunning, suggestStore, type Chosen} from '../suggest/store.ts';
import {bringBack, copyCommand, dismiss, editAndRun, toBringBack} from '../suggest/triage.ts';
import {typeInto} from '../suggest/typing.ts';
import type {Action} from './action.ts';

type Parts = Pick<Action, 'place' | 'whyNot' | 'run'>;

function onItem(run: (target: Chosen) => void | Promise<void>, whyNot?: (target: Chosen) => string | undefined): Parts {
  return {
    place: 'suggest',
    whyNot() {
      const target = chosen();
      return target ? whyNot?.(target) : 'No suggestion is selected';
    },
    run() {
      const target = chosen();
      return target && run(target);
    },
  };
}

function unlessOlderDaemon(): string | undefined {
  return fleetStore.getState().suggest ? undefined : 'This daemon is too old to make suggestions';
}

const asking = (run: Action['run']): Parts => ({place: 'suggest', whyNot: unlessOlderDaemon, run});

const browsing = (run: Action['run']): Parts => ({
  place: 'suggest',
  whyNot: () => (fleetStore.getState().suggest?.set_uuid ? undefined : 'There is no set yet'),
  run,
});

function unlessRunnable({item}: Chosen): string | undefined {
  if (isRunning(item)) return undefined;
  if (suggestStore.getState().starting === item.uuid) return 'It is starting';
  const why = whyNotRunnable(item) ?? (item.dismissed ? 'it is dismissed' : undefined);
  return why && `It cannot run: ${why}`;
}

function unlessDismissible({item}: Chosen): string | undefined {
  if (item.dismissed) return 'It is already dismissed';
  return isRunning(item) ? 'It is running' : undefined;
}

function isOnEarlierSet(): boolean {
  const {set} = suggestStore.getState();
  return set !== undefined && set.uuid !== fleetStore.getState().suggest?.set_uuid;
}

export const suggestActions: Action[] = [
  {
    id: 'run_suggestion',
    keys: ['enter'],
    summary: 'Run the suggestion, or type into its run',
    label: () => (chosen()?.item.last_run_status === 'running' ? 'type' : 'run'),
    ...onItem((target) => (isRunning(target.item) ? typeInto(target) : runIfSeen(target)), unlessRunnable),
  },
  {id: 'edit_suggestion', keys: ['e'], summary: 'Edit the command, and run it', label: 'edit', ...onItem(editAndRun)},
  {id: 'copy_suggestion', keys: ['c'], summary: 'Copy the command', label: 'copy', ...onItem(copyCommand)},
  {
    id: 'dismiss_suggestion',
    keys: ['d'],
    summary: 'Dismiss the suggestion',
    label: 'dismiss',
    ...onItem(dismiss, unlessDismissible),
  },
  {
    id: 'undo_dismiss',
    keys: ['z'],
    summary: 'Bring a dismissed suggestion back',
    label: 'undo',
    place: 'suggest',
    whyNot: () => (toBringBack() ? undefined : 'No dismissed suggestion is selected'),
    run() {
      const target = toBringBack();
      return target && bringBack(target);
    },
  },
  {
    id: 'cancel_suggestion',
    keys: ['x'],
    summary: "Cancel the suggestion's run",
    label: 'cancel',
    ...onItem(askToCancel, ({item}) => (isRunning(item) ? undefined : 'It is not running')),
  },
  {
    id: 'suggestion_agent',
    keys: ['a'],
    summary: "Go to the suggestion's agent",
    label: 'agent',
    ...onItem(
      ({item}) => reveal(item.agent_id ?? ''),
      ({item}) => (agentById(item.agent_id ?? undefined) ? undefined : 'It names no agent'),
    ),
  },
  {id: 'ask_again', keys: ['r'], summary: 'Ask for new suggestions', label: 'ask', ...asking(askAgain)},
  {id: 'ask_with_prompt', keys: ['p'], summary: 'Ask with a prompt', label: 'prompt', ...asking(askWithPrompt)},
  {id: 'ask_in_scope', keys: ['s'], summary: 'Ask about one project or node', label: 'scope', ...asking(chooseScope)},
  {id: 'browse_sets', keys: ['b'], summary: 'Browse the sets of suggestions', label: 'sets', ...browsing(browseSets)},
  {id: 'earlier_set', keys: ['<'], summary: 'Show the set before this one', ...browsing(() => turnSet('earlier'))},
  {
    id: 'later_set',
    keys: ['>'],
    summary: 'Show the set after this one',
    label: () => (isOnEarlierSet() ? 'newer set' : undefined),
    ...browsing(() => turnSet('later')),
  },
  {
    id: 'about_set',
    keys: ['i'],
    summary: "Show the set's source, prompt and notes",
    place: 'suggest',
    whyNot: () => (suggestStore.getState().set ? undefined : 'No set is shown'),
    run: showAboutSet,
  },
];

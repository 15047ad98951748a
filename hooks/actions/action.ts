import type {View} from '../stores/ui.ts';

/** A part of the cockpit with keys of its own: the Diff tab, the cursor in it, the Lineage and Mission tabs, and four views. */
export type Place = 'diff' | 'review' | 'lineage' | 'mission' | 'landing' | 'board' | 'suggest' | 'nodes';

/** One thing that the operator can do. Keys, the footer, the palette, the help and the docs all derive from it. */
export interface Action {
  /** Its name under `cockpit.keys` in the config. */
  id: string;
  /** With none, it is in the palette only. */
  keys: readonly string[];
  summary: string;
  /** Other words by which the palette finds it. */
  synonyms?: string;
  /** Its word in the footer. */
  label?: string | (() => string | undefined);
  /** The view that it belongs to, if it does not work everywhere. */
  view?: View;
  /** It works only here, where its keys come before those of other actions. */
  place?: Place;
  /** It only moves the cursor, so it is not in the palette, and the detail panel need not catch up first. */
  isMotion?: true;
  whyNot?: () => string | undefined;
  run: () => void | Promise<void>;
  /** What its keys do instead in the Inbox. */
  inInbox?: Pick<Action, 'label' | 'whyNot' | 'run'>;
}

/** What an action would do to the thing under the cursor, or why it can do nothing. */
export type Step = {label: string; run: Action['run']} | string;

/** The parts of an action that depends on what is under the cursor. */
export function stepping(place: Place, stepNow: () => Step): Pick<Action, 'place' | 'label' | 'whyNot' | 'run'> {
  function possible() {
    const step = stepNow();
    return typeof step === 'string' ? undefined : step;
  }
  return {
    place,
    label: () => possible()?.label,
    whyNot() {
      const step = stepNow();
      return typeof step === 'string' ? step : undefined;
    },
    run: () => possible()?.run(),
  };
}

export interface ActionGroup {
  title: string;
  actions: readonly Action[];
}

import {NAMED_KEYS} from '../input/input.ts';
import type {Action, Place} from './action.ts';

export type KeySettings = Readonly<Record<string, readonly string[]>>;

export interface Keymap {
  keysOf: ReadonlyMap<Action, readonly string[]>;
  /** By `slotOf`. */
  actionOf: ReadonlyMap<string, Action>;
  /** Each setting that was left out, and why. */
  problems: string[];
}

const ALIASES: Record<string, string> = {
  ...{return: 'enter', escape: 'esc', pgup: 'pageup', pgdn: 'pagedown', del: 'delete', ' ': 'space'},
  ...{control: 'ctrl', c: 'ctrl', meta: 'alt', option: 'alt', m: 'alt', s: 'shift'},
};
const MODIFIERS = ['ctrl', 'alt', 'shift'];

/** A key has one action in each place, and one for everywhere else. */
export function slotOf(key: string, place: Place | undefined): string {
  return place ? `${place} ${key}` : key;
}

/** A setting replaces an action's keys, and takes those keys from whichever actions had them. */
export function buildKeymap(actions: readonly Action[], settings: KeySettings): Keymap {
  const problems: string[] = [];
  const actionOf = new Map<string, Action>();
  const rebound = new Set<Action>();
  /** The keys that a setting has given a new meaning everywhere. */
  const taken = new Set<string>();

  for (const [id, written] of Object.entries(settings)) {
    const complain = (why: string) => problems.push(`cockpit.keys.${id}: ${why}`);
    const action = actions.find((known) => known.id === id.toLowerCase().replaceAll('-', '_'));
    if (!action) {
      complain('there is no such action');
      continue;
    }
    for (const text of written) {
      const key = keyName(text);
      const holder: Action | undefined = key ? actionOf.get(slotOf(key, action.place)) : undefined;
      if (!key) complain(`"${text}" is not a key; write a character, or a name such as enter, f2 or ctrl+n`);
      else if (holder && holder !== action) complain(`${key} is also given to ${holder.id}`);
      else {
        actionOf.set(slotOf(key, action.place), action);
        if (!action.place && !action.keys.includes(key)) taken.add(key);
      }
    }
    // An action whose new keys were all refused keeps its old ones.
    if (written.length === 0 || [...actionOf.values()].includes(action)) rebound.add(action);
  }
  for (const action of actions.filter((known) => !rebound.has(known))) {
    const slots = action.keys.filter((key) => !taken.has(key)).map((key) => slotOf(key, action.place));
    for (const slot of slots) if (!actionOf.has(slot)) actionOf.set(slot, action);
  }

  const keysOf = new Map(actions.map((action): [Action, string[]] => [action, []]));
  for (const [slot, action] of actionOf) keysOf.get(action)?.push(slot.slice(slotOf('', action.place).length));
  return {keysOf, actionOf, problems};
}

/** The name under which the cockpit hears a key, from any usual way of writing it. */
function keyName(text: string): string | undefined {
  const parts = text.split(/(?<=\w)[+-](?=.)/);
  const last = parts.pop() ?? '';
  const held = parts.map((part) => ALIASES[part.toLowerCase()] ?? part.toLowerCase());
  const isCharacter = [...last].length === 1 && last !== ' ';
  const base = isCharacter ? last : (ALIASES[last.toLowerCase()] ?? last.toLowerCase());
  if (!(isCharacter || NAMED_KEYS.includes(base)) || held.some((name) => !MODIFIERS.includes(name))) return undefined;

  if (isCharacter && held.join() === 'shift') return base.toUpperCase();
  const modifiers = MODIFIERS.filter((name) => held.includes(name));
  return [...modifiers, held.includes('ctrl') ? base.toLowerCase() : base].join('+');
}

import fuzzysort from 'fuzzysort';
import {createStore} from 'zustand/vanilla';
import {nameOf, type Typed} from '../input/input.ts';
import {edit, fieldWith, valueOf, type TextField} from '../input/text-field.ts';
import {closeDialog, uiStore} from '../stores/ui.ts';

export interface PaletteEntry {
  title: string;
  /** Other words that find it. */
  synonyms?: string | undefined;
  /** Its key, or for an agent its state. */
  aside: string;
  whyNot?: string | undefined;
  run: () => void;
}

/** Below this score, the letters are only strewn over the title, and Enter would run something unrelated. */
const LOOSEST_MATCH = 0.35;

const COMMANDS = {title: 'Commands', hint: 'an action, a view, an agent, or text to search for', verb: 'run'};

interface Palette {
  labels: typeof COMMANDS;
  entries: readonly PaletteEntry[];
  /** Gives the entry that comes last, whatever is typed. */
  forText?: (text: string) => PaletteEntry;
  query: TextField;
  matches: readonly PaletteEntry[];
  index: number;
}

/** The keys that move in a list whose query takes the letters. */
export const LIST_STEPS: Record<string, number> = {
  ...{down: 1, tab: 1, 'ctrl+n': 1, pagedown: 10},
  ...{up: -1, 'shift+tab': -1, 'ctrl+p': -1, pageup: -10},
};

export const paletteStore = createStore<Palette>(() => ({
  labels: COMMANDS,
  entries: [],
  query: fieldWith(),
  matches: [],
  index: 0,
}));

export function openPalette(entries: readonly PaletteEntry[], forText?: Palette['forText'], labels = COMMANDS): void {
  paletteStore.setState({labels, entries, forText, query: fieldWith(), matches: entries, index: 0});
  uiStore.setState({dialog: {kind: 'palette', press}});
}

export function movePalette(steps: number): void {
  paletteStore.setState(({index, matches}) => ({index: Math.max(0, Math.min(matches.length - 1, index + steps))}));
}

export function runEntry(entry: PaletteEntry | undefined): void {
  if (!entry) return;
  closeDialog();
  entry.run();
}

function press(input: Typed): void {
  const {entries, forText, query, matches, index} = paletteStore.getState();
  const name = nameOf(input);
  const step = LIST_STEPS[name];
  if (step) return movePalette(step);
  if (name === 'enter') return runEntry(matches[index]);
  if (name === 'esc' || name === 'ctrl+c') return closeDialog();

  const edited = edit(query, input);
  const text = valueOf(edited).trim();
  const found = text
    ? fuzzysort
        .go(text, entries, {keys: ['title', 'synonyms'], limit: 200, threshold: LOOSEST_MATCH})
        .map(({obj}) => obj)
    : entries;
  paletteStore.setState({query: edited, matches: text && forText ? [...found, forText(text)] : found, index: 0});
}

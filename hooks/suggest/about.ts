import {age, oneLine} from '../../daemon-client/text.ts';
import {openSheet} from '../dialogs/sheet.ts';
import {paragraph, type Row} from '../screen/cells.ts';
import type {Theme} from '../screen/themes.ts';
import {factsContent} from '../viewer/facts-document.ts';
import {sourceOf} from './look.ts';
import {suggestStore} from './store.ts';

/** More than the lines above the list can hold. */
const LONGEST_SHOWN = 2000;

/** What the reader should know of the whole set, most pressing first. */
export function remarkRows(width: number, theme: Theme): Row[] {
  const {set, failure} = suggestStore.getState();
  const rows = (text: string, style = theme.muted) => paragraph(oneLine(text.slice(0, LONGEST_SHOWN)), width, style);
  if (failure) return rows(`✗ No new set: ${failure}`, theme.bad);
  return [...(set?.prompt ? rows(`“${set.prompt}”`, {}) : []), ...(set?.notes ?? []).flatMap((note) => rows(note))];
}

export function showAboutSet(): void {
  const {set, failure} = suggestStore.getState();
  if (!set) return;
  const facts: [string, string][] = [
    ['No new set', failure ?? ''],
    ['Made', `${age(set.created_at, Date.now())} ago, ${sourceOf(set)}`],
    ['Scope', set.scope],
    ['Prompt', set.prompt ?? ''],
    ['Runs in', `${set.cwd} on ${set.node}`],
    ...set.notes.map((note): [string, string] => ['Note', note]),
  ];
  openSheet('This set', factsContent([{heading: set.uuid, facts}]));
}

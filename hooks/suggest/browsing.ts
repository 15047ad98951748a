import type {SuggestionSet} from '../../daemon-client/records/suggestion.ts';
import {age, count, oneLine} from '../../daemon-client/text.ts';
import {whileWaiting} from '../dialogs/menu.ts';
import {openPalette, type PaletteEntry} from '../dialogs/palette.ts';
import {notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {isAtRest} from '../stores/ui.ts';
import {sourceOf} from './look.ts';
import {showSet, suggestStore} from './store.ts';

const SETS_LISTED = 100;
const LABELS = {title: 'Sets of suggestions', hint: 'words of a prompt or of a suggestion', verb: 'open'};

const listSets = () => surroundings.daemon.call('suggest.list', {limit: SETS_LISTED});

export function browseSets(): Promise<void> {
  return whileWaiting(LABELS.title, listSets(), (sets) => openPalette(sets.map(entryOf), undefined, LABELS));
}

export async function turnSet(towards: 'earlier' | 'later'): Promise<void> {
  const sets = await listSets();
  const {set} = suggestStore.getState();
  const at = set ? sets.findIndex(({uuid}) => uuid === set.uuid) : -1;
  const index = set && at < 0 ? sets.length : at;
  const next = sets[index + (towards === 'earlier' ? 1 : -1)];
  if (!next) notify(`There is no ${towards} set`, 'warning');
  else if (isAtRest()) open(next);
}

function open(set: SuggestionSet): void {
  suggestStore.setState({failure: undefined});
  showSet(set);
}

function entryOf(set: SuggestionSet): PaletteEntry {
  const {scope, prompt, suggestions, created_at: madeAt} = set;
  const ran = suggestions.filter(({run_count: runs}) => runs > 0).length;
  const parts = [
    sourceOf(set),
    ...(scope === 'global' ? [] : [scope]),
    ...(prompt ? [`“${oneLine(prompt.slice(0, 60))}”`] : []),
    count(suggestions.length, 'item') + (ran > 0 ? `, ${ran} run` : ''),
    ...suggestions.slice(0, 5).map(({name}) => oneLine(name)),
  ];
  return {title: parts.join(' · '), aside: `${age(madeAt, Date.now())} ago`, run: () => open(set)};
}

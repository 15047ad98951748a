import {keymapStore, keyText} from '../../hooks/actions/index.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {blanks, paragraph, type Row} from '../../hooks/screen/cells.ts';
import type {Theme} from '../../hooks/screen/themes.ts';
import {clockStore} from '../../hooks/stores/clock.ts';
import {fleetStore} from '../../hooks/stores/fleet.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {suggestStore} from '../../hooks/suggest/store.ts';
import {askingRow} from './about-lines.ts';

const WIDEST_TEXT = 76;
const PROMISE = 'Each suggestion comes with its reason and its exact command. Nothing runs until you choose it.';

/** Why the list is empty: waiting, failed, and having nothing to suggest are different states. */
export const noItems: Source = {
  watches: [suggestStore, fleetStore, clockStore, themeStore, keymapStore],
  paint({width}) {
    const rows = explanation(Math.min(WIDEST_TEXT, width - 2), themeStore.getState());
    return {rows: [[], ...rows.map((row) => [...blanks(1), ...row])]};
  },
};

function explanation(width: number, theme: Theme): Row[] {
  const {set, failure, isLoading} = suggestStore.getState();
  const {suggest} = fleetStore.getState();
  const heading = (text: string, style = theme.strong) => paragraph(text, width, style);
  const advice = (text: string) => paragraph(`\n${text}`, width, theme.muted);
  const earlier = suggest?.set_uuid ? ` ${keyText('browse_sets')} lists the earlier sets.` : '';
  const ways = `${keyText('ask_again')} asks again, and ${keyText('ask_with_prompt')} asks with a prompt.${earlier}`;

  if (!suggest) {
    return [
      ...heading('This daemon is too old to make suggestions.', theme.warning),
      ...advice('`caco daemon stop` ends it, and the next command starts a new one. Agents keep running.'),
    ];
  }
  if (set?.suggestions.length) return heading('Nothing matches the filter. Esc clears it.', theme.muted);
  if (set) return [...heading('✓ Nothing to suggest just now.'), ...advice(ways)];
  const asking = askingRow(theme);
  if (asking) return [asking, ...advice(PROMISE)];
  if (failure) {
    const title = heading('✗ Could not get suggestions.', {...theme.bad, bold: true});
    return [...title, ...paragraph(`\n${failure}`, width), ...advice(ways)];
  }
  return isLoading ? heading('Loading…', theme.muted) : [...heading('No suggestions yet.'), ...advice(ways)];
}

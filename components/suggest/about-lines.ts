import type {SuggestionSet} from '../../daemon-client/records/suggestion.ts';
import {age, oneLine} from '../../daemon-client/text.ts';
import {actionById, keymapStore, keyText, perform} from '../../hooks/actions/index.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {blanks, fit, span, toRow, type Row} from '../../hooks/screen/cells.ts';
import type {Span} from '../../hooks/screen/style.ts';
import type {Theme} from '../../hooks/screen/themes.ts';
import {clockStore} from '../../hooks/stores/clock.ts';
import {fleetStore} from '../../hooks/stores/fleet.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {remarkRows} from '../../hooks/suggest/about.ts';
import {isOutdated} from '../../hooks/suggest/asking.ts';
import {sourceOf} from '../../hooks/suggest/look.ts';
import {suggestStore} from '../../hooks/suggest/store.ts';
import {connection} from '../frame/header.ts';

/** Whom a new set is being asked of, and for how long. */
export function askingRow(theme: Theme): Row | undefined {
  const {asking} = suggestStore.getState();
  if (!asking) return undefined;
  const seconds = Math.max(0, Math.floor((Date.now() - asking.since) / 1000));
  return toRow(
    span(`● Asking ${oneLine(fleetStore.getState().suggest?.model ?? 'the rules')}… ${seconds}s`, theme.accent),
    span(`  ${keyText('back')} cancels`, theme.muted),
  );
}

/** Where the set is from, and its prompt and notes. */
export const aboutLines: Source = {
  watches: [suggestStore, fleetStore, clockStore, themeStore, keymapStore],
  paint({width, height}) {
    const theme = themeStore.getState();
    const room = width - 2;
    const all = [askingRow(theme) ?? sourceRow(theme), ...remarkRows(room, theme)];
    const rows = all.slice(0, height);
    if (all.length > height) {
      const more = toRow(span(` ${keyText('about_set')}`, theme.accent), span(' shows all', theme.muted));
      rows[height - 1] = [...fit([...(rows.at(-1) ?? []), ...blanks(room)], room - more.length), ...more];
    }
    return {rows: rows.map((row) => [...blanks(1), ...fit(row, room)])};
  },
  onMouse({action}) {
    if (action === 'press' && uiStore.getState().focus === 'list') perform(actionById('about_set'));
  },
};

function howOutdated(set: SuggestionSet, theme: Theme): Span | undefined {
  const {suggest, feed} = fleetStore.getState();
  if (!suggest?.set_uuid) return undefined;
  if (suggest.set_uuid !== set.uuid) return span('there is a newer set', theme.warning);
  const hasMovedOn = isOutdated(set, feed, suggest.model, Date.now());
  return hasMovedOn ? span(`the fleet has moved on: ${keyText('ask_again')} asks again`, theme.muted) : undefined;
}

function sourceRow(theme: Theme): Row {
  const {set} = suggestStore.getState();
  const {awaySince} = fleetStore.getState();
  if (!set) return [];
  const ageing = howOutdated(set, theme);
  const facts: Span[] = [
    // The inline picker has no header to say so.
    ...(awaySince !== undefined && uiStore.getState().isInline ? [connection(theme)] : []),
    span(sourceOf(set), theme.strong),
    span(`${age(set.created_at, Date.now())} ago`),
    span(set.scope),
    ...(ageing ? [ageing] : []),
  ];
  return toRow(...facts.flatMap((fact, index) => (index > 0 ? [span(' · ', theme.muted), fact] : [fact])));
}

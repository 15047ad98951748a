import type {Size} from '../screen/area.ts';
import {themeStore} from '../stores/theme.ts';
import {uiStore} from '../stores/ui.ts';
import {remarkRows} from './about.ts';
import {chosen, suggestStore} from './store.ts';

const BORDERS = 2;
const PADDING = 2;
const NARROWEST_SIDE_BY_SIDE = 72;
const LOWEST_ROOMY = 30;
const TALLEST_PICKER = 22;

/** Sizes include borders, except that of the output. */
export interface SuggestLayout {
  isStacked: boolean;
  /** The line of the set's source, and the remarks below it. */
  aboutHeight: number;
  /** Of the list and the detail together. It is 0 while the output has the focus on a small screen. */
  pickerHeight: number;
  list: Size;
  /** Its height is 0 where it has to give way. */
  output: Size;
}

export function suggestLayout(): SuggestLayout {
  const {size, focus, isInline} = uiStore.getState();
  const {items, starting} = suggestStore.getState();
  const isStacked = size.width < NARROWEST_SIDE_BY_SIDE;
  const isRoomy = size.height >= LOWEST_ROOMY;
  const item = chosen()?.item;
  const hasOutput = item !== undefined && (item.run_count > 0 || item.uuid === starting);
  const isOnOutput = focus === 'run' || (focus === 'reader' && hasOutput);

  const remarks = remarkRows(size.width - PADDING, themeStore.getState()).length;
  const aboutHeight = 1 + Math.min(remarks, isRoomy ? 5 : isStacked ? 1 : 3);
  const body = size.height - (isInline ? 1 : 2) - aboutHeight;
  let pickerHeight = Math.min(TALLEST_PICKER, Math.round(body * (isStacked ? 0.67 : 0.55)));
  if (!isRoomy && !hasOutput) pickerHeight = body;
  else if (!isRoomy && isOnOutput) pickerHeight = 0;

  const list = isStacked
    ? {width: size.width, height: BORDERS + Math.max(1, Math.min(items.length, Math.floor(pickerHeight / 2) - 3))}
    : {width: Math.max(36, Math.min(72, Math.round(size.width * 0.4))), height: pickerHeight};
  const output = {width: size.width - BORDERS - PADDING, height: Math.max(0, body - pickerHeight - BORDERS)};
  return {isStacked, aboutHeight, pickerHeight, list, output};
}

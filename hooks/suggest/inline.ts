import {oneLine} from '../../daemon-client/text.ts';
import {fit, span, toRow, type Row} from '../screen/cells.ts';
import type {Theme} from '../screen/themes.ts';
import {surroundings} from '../stores/surroundings.ts';
import {generate} from './asking.ts';
import {commandRows} from './command-rows.ts';
import {itemLook} from './look.ts';
import {isRunning, showSet, suggestStore, type Chosen, type Request} from './store.ts';

/** How long a slow daemon may hold up leaving. */
const FAREWELL_MS = 1000;
const SHORT_UUID = 8;

/** A stored set, or a request for a new one. */
export type PickerStart = {set: string} | {request: Request};

/** It rejects if there is no such set, or if none can be made. */
export async function beginPicking(start: PickerStart): Promise<void> {
  if ('set' in start) showSet(await surroundings.daemon.call('suggest.show', start));
  else await generate(start.request);
}

/** What the inline picker leaves in the scrollback. */
export async function summaryRows(width: number, theme: Theme): Promise<Row[]> {
  const {set, ran} = suggestStore.getState();
  if (!set) return [toRow(span('Cancelled. Nothing ran.', theme.muted))];
  const runs = await Promise.all(ran.map(asItIsNow));
  const way = `caco suggest resume ${set.uuid.slice(0, SHORT_UUID)}`;
  return [
    ...runs.flatMap((run) => runRows(run, width, theme)),
    toRow(span(`${runs.length === 0 ? 'Nothing ran. ' : ''}To go on: `, theme.muted), span(way)),
  ];
}

async function asItIsNow(run: Chosen): Promise<Chosen> {
  const deadline = AbortSignal.timeout(FAREWELL_MS);
  const {set: shown} = suggestStore.getState();
  const set = await surroundings.reader
    .call('suggest.show', {set: run.set.uuid}, undefined, deadline)
    .catch(() => (shown?.uuid === run.set.uuid ? shown : undefined));
  const item = set?.suggestions.find(({uuid}) => uuid === run.item.uuid);
  return {set: run.set, item: item ?? {...run.item, last_run_status: 'running'}};
}

function runRows({set, item}: Chosen, width: number, theme: Theme): Row[] {
  const {glyph, word, tone} = itemLook({...item, dismissed: false});
  const [first = [], ...rest] = commandRows(item.command, width - 4, theme);
  const next = `caco suggest ${isRunning(item) ? 'attach' : 'logs'} ${set.uuid.slice(0, SHORT_UUID)} ${item.number}`;
  const heading = toRow(span(`${glyph} ${word} `, theme[tone]), span(oneLine(item.name)));
  return [
    fit(heading, Math.min(heading.length, width)),
    [...toRow(span('  ')), ...first, ...toRow(span(rest.length > 0 ? ' …' : '', theme.muted))],
    toRow(span(`  ${isRunning(item) ? 'To watch it' : 'Its output'}: ${next}`, theme.muted)),
  ];
}

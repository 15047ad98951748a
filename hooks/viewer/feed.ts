import type {FeedEvent} from '../../daemon-client/records/feed.ts';
import {clockTime, oneLine} from '../../daemon-client/text.ts';
import {valueOf} from '../input/text-field.ts';
import {fit, span, toRow, type Row} from '../screen/cells.ts';
import type {Theme} from '../screen/themes.ts';
import {compileFilter, filterStore} from '../stores/filter.ts';
import {agentById, fleetStore} from '../stores/fleet.ts';
import {uiStore} from '../stores/ui.ts';
import {message, type Content} from './document.ts';
import {feedViewer} from './viewer.ts';

const KIND_WIDTH = 20;
const WIDE = 100;

const FILTER_FIELDS: Record<string, (event: FeedEvent) => string | null> = {
  kind: ({kind}) => kind,
  project: ({project}) => project,
  agent: ({agent_id: id}) => agentById(id ?? undefined)?.name ?? null,
};

/** The events in the Feed view, which stand still while it is scrolled. */
export let shownEvents: readonly FeedEvent[] = [];

export function eventRow({at, kind, text}: FeedEvent, theme: Theme, {withKind = false} = {}): Row {
  const tone = /failed|rejected|undelivered/.test(kind)
    ? theme.bad
    : /waiting|warning|stale|opened|limited|retrying|unconfirmed|notify/.test(kind)
      ? theme.warning
      : undefined;
  return [
    ...toRow(span(` ${clockTime(at)} `, theme.muted)),
    ...(withKind ? fit(toRow(span(` ${kind}`, theme.muted)), KIND_WIDTH + 2) : []),
    ...toRow(span(oneLine(text), tone)),
  ];
}

export function followFeed(): void {
  const isFollowing = () => feedViewer.store.getState().top === 'end' && uiStore.getState().focus !== 'reader';
  const catchUp = () => uiStore.getState().view === 'feed' && isFollowing() && feedViewer.update(feedContent());

  feedViewer.open(feedContent(), 'end');
  fleetStore.subscribe(({feed}, before) => feed !== before.feed && catchUp());
  uiStore.subscribe(catchUp);
  feedViewer.store.subscribe(({top}, before) => top !== before.top && catchUp());
  filterStore.subscribe(({feed}, before) => feed !== before.feed && feedViewer.open(feedContent(), 'end'));
}

function feedContent(): Content {
  const filter = valueOf(filterStore.getState().feed);
  const matches = compileFilter(
    filter,
    FILTER_FIELDS,
    (event: FeedEvent) => `${event.kind} ${event.agent_id} ${event.text}`,
  );
  const events = fleetStore.getState().feed.filter(matches);
  shownEvents = events;
  if (events.length === 0)
    return message(filter ? ' No event matches the filter. Esc clears it.' : ' Nothing has happened yet.');

  return (width, theme) => ({
    length: events.length,
    row(index, left) {
      const event = events[index];
      return event ? fit(eventRow(event, theme, {withKind: width >= WIDE}).slice(left), width) : [];
    },
    text(index) {
      const event = events[index];
      return event ? `${clockTime(event.at)} ${oneLine(event.text)}` : '';
    },
  });
}

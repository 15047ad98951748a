import type {Source} from '../../hooks/screen/area.ts';
import {fit} from '../../hooks/screen/cells.ts';
import {fleetStore} from '../../hooks/stores/fleet.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {eventRow} from '../../hooks/viewer/feed.ts';

/** The last lines of the feed. */
export const feedStrip: Source = {
  watches: [fleetStore, themeStore],
  paint({width, height}) {
    const events = fleetStore.getState().feed.slice(-height);
    return {rows: events.map((event) => fit(eventRow(event, themeStore.getState()), width))};
  },
};

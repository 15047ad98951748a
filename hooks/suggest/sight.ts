import {uiStore} from '../stores/ui.ts';
import {suggestStore} from './store.ts';

/** An Enter that comes sooner than this was typed before the list could be read. */
const TIME_TO_NOTICE_MS = 400;

/** The item that was last painted with no dialog over it. */
let painted: string | undefined;
/** When the list came up, or when Enter last came too early. */
let since: number | undefined;

export function followSight(): void {
  const forget = () => ([painted, since] = [undefined, undefined]);
  uiStore.subscribe(({view}, before) => view !== before.view && forget());
  suggestStore.subscribe(({set}, before) => set?.uuid !== before.set?.uuid && forget());
}

export function notePainted(): void {
  if (uiStore.getState().dialog) return;
  painted = suggestStore.getState().uuid;
  since ??= performance.now();
}

/** Whether an order to run this item can be meant for it. An early one starts the wait again, so a held key runs nothing. */
export function acceptOrderFor(uuid: string): boolean {
  if (since === undefined) return false;
  const waitedMs = performance.now() - since;
  const isSeen = painted === uuid && waitedMs >= TIME_TO_NOTICE_MS;
  if (!isSeen) since = performance.now();
  return isSeen;
}

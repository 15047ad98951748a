import {reveal, shownAgent} from '../agents/selection.ts';
import {agentById, fleetStore} from '../stores/fleet.ts';
import {uiStore} from '../stores/ui.ts';

const AFTER_ENTER_MS = 3000;

let enteredAt = -Infinity;

/** To be called for each key that goes to a pane. */
export function noteKeyInPane(name: string): void {
  enteredAt = name === 'enter' ? performance.now() : -Infinity;
}

/**
 * pi's `/herdr` moves the operator to the pane of a parent or a child. It takes an Enter just before, or else an agent
 * could send the rest of a sentence to another's prompt.
 */
export function followPointing(): void {
  fleetStore.subscribe(({feed}, before) => {
    const isAwaited = uiStore.getState().focus === 'pane' && performance.now() - enteredAt < AFTER_ENTER_MS;
    if (!isAwaited || feed === before.feed) return;
    const heard = before.feed.at(-1)?.seq ?? Infinity;
    const opened = feed.findLast(({seq, kind}) => seq > heard && kind === 'herd.opened');
    const [from, to] = [shownAgent(), agentById(opened?.agent_id ?? undefined)];
    if (!from || !to || to.borrowed || (to.parent !== from.id && from.parent !== to.id)) return;
    enteredAt = -Infinity;
    reveal(to.id);
  });
}

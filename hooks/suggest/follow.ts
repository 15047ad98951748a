import type {Agent} from '../../daemon-client/records/agent.ts';
import {isReadyToReview, needsYou} from '../agents/groups.ts';
import {filterStore} from '../stores/filter.ts';
import {fleetStore, type Fleet} from '../stores/fleet.ts';
import {inBackground} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {uiStore} from '../stores/ui.ts';
import {askAgain, catchUp, stopAsking} from './asking.ts';
import {followSuggestionDetail} from './detail.ts';
import {followOutput} from './output.ts';
import {followSight} from './sight.ts';
import {reread, showSet, suggestStore} from './store.ts';
import {followRunPane} from './typing.ts';

/** A burst of changes is read once. */
const SETTLE_MS = 50;

let timer: NodeJS.Timeout | undefined;

/** Keeps the Suggest view true while it is open. It asks the daemon nothing until then. */
export function followSuggestions(signal: AbortSignal): void {
  followSuggestionDetail();
  followSight();
  followOutput(signal);
  followRunPane(signal);
  signal.addEventListener('abort', stopAsking);

  filterStore.subscribe(({suggest}, before) => {
    const {set} = suggestStore.getState();
    if (set && suggest !== before.suggest) showSet(set);
  });
  uiStore.subscribe(({view}, before) => {
    if (view !== 'suggest' || before.view === view) return;
    rereadSoon();
    inBackground(catchUp());
  });
  fleetStore.subscribe((fleet, before) => {
    if (uiStore.getState().view !== 'suggest') return;
    // An older daemon has been replaced.
    if (fleet.suggest && before.node && !before.suggest) inBackground(catchUp());
    else if (isShowingNoAdvice(fleet) && hasNewNeeds(fleet, before)) void askAgain(surroundings.reader);
    else if (bearsOnSet(fleet, before)) rereadSoon();
  });
}

/** Rules cost nothing to ask again, and an empty list takes nothing from under the operator. */
function isShowingNoAdvice({suggest}: Fleet): boolean {
  const {set, asking} = suggestStore.getState();
  return suggest?.model === null && suggest.set_uuid === set?.uuid && set.suggestions.length === 0 && !asking;
}

function hasNewNeeds(fleet: Fleet, before: Fleet): boolean {
  const isInNeed = (agent: Agent | undefined) => agent !== undefined && (needsYou(agent) || isReadyToReview(agent));
  return [...fleet.agents.values()].some((agent) => isInNeed(agent) && !isInNeed(before.agents.get(agent.id)));
}

/** What an item says of its agent, and of the deny list in the config, is worked out at each read. */
function bearsOnSet(fleet: Fleet, before: Fleet): boolean {
  const items = suggestStore.getState().set?.suggestions ?? [];
  const hasChanged = (id: string | null) => id !== null && fleet.agents.get(id) !== before.agents.get(id);
  return (
    fleet.suggest !== before.suggest || fleet.node !== before.node || items.some((item) => hasChanged(item.agent_id))
  );
}

function rereadSoon(): void {
  timer ??= setTimeout(() => {
    timer = undefined;
    const {set} = suggestStore.getState();
    if (set && fleetStore.getState().awaySince === undefined) inBackground(reread(set));
  }, SETTLE_MS).unref();
}

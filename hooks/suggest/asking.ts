import type {FeedEvent} from '../../daemon-client/records/feed.ts';
import type {SuggestionSet} from '../../daemon-client/records/suggestion.ts';
import {openMenu} from '../dialogs/menu.ts';
import {openPrompt} from '../dialogs/prompt.ts';
import {fleetStore} from '../stores/fleet.ts';
import {explain, notify} from '../stores/notice.ts';
import {agentEnvironment} from '../stores/spawn-options.ts';
import {surroundings} from '../stores/surroundings.ts';
import {isAtRest, uiStore} from '../stores/ui.ts';
import {isRunning, showSet, suggestStore, type Request} from './store.ts';

/** A model costs time and money, so its set is kept for this long whatever happens. */
const MODEL_SET_KEPT_MS = 15 * 60_000;

let promptDraft: string | undefined;

/** Whether opening the view should ask for a new set. `model` is the alias that would be asked, if any. */
export function isOutdated(
  newest: Pick<SuggestionSet, 'created_at'>,
  feed: readonly Pick<FeedEvent, 'kind' | 'at'>[],
  model: string | null,
  now: number,
): boolean {
  const madeAt = Date.parse(newest.created_at);
  if (model !== null && now - madeAt <= MODEL_SET_KEPT_MS) return false;
  return feed.some(({kind, at}) => !kind.startsWith('suggest.') && Date.parse(at) > madeAt);
}

/** Asks for a set in place of any that is on its way, and shows it. It rejects unless it was cancelled. */
export async function generate(request: Request, client = surroundings.daemon): Promise<void> {
  stopAsking();
  const asking = {since: Date.now(), controller: new AbortController()};
  const {signal} = asking.controller;
  const {ran} = suggestStore.getState();
  suggestStore.setState({request, asking, failure: undefined});
  try {
    const input = {...request, cwd: surroundings.cwd, environment: agentEnvironment()};
    const set = await client.call('suggest.generate', input, undefined, signal);
    if (signal.aborted) return;
    const now = suggestStore.getState();
    const isInUse = uiStore.getState().view === 'suggest' && (!isAtRest() || now.starting || now.ran !== ran);
    // Nothing is taken from under an operator who has gone on with the earlier set.
    if (now.set && isInUse) notify('The new set is ready');
    else showSet(set);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    if (suggestStore.getState().asking === asking) suggestStore.setState({asking: undefined});
  }
}

/** As `generate`, and a failure stays on the screen. */
export function ask(request: Request, client = surroundings.daemon): Promise<void> {
  return generate(request, client).catch((error: unknown) => suggestStore.setState({failure: explain(error)}));
}

export function stopAsking(): void {
  suggestStore.getState().asking?.controller.abort();
  suggestStore.setState({asking: undefined});
}

/** A request that has not been met is repeated. Otherwise the scope stays, and the prompt goes. */
export function askAgain(client = surroundings.daemon): Promise<void> {
  const {request, failure, asking, set} = suggestStore.getState();
  return ask(failure || asking || !set ? request : inSameScope(), client);
}

export function askWithPrompt(): void {
  const {set, request} = suggestStore.getState();
  const example = 'such as: get the finished work landed';
  openPrompt('What do you want suggestions about?', example, (prompt) => ask({...inSameScope(), prompt}), {
    verb: 'ask',
    draft: promptDraft ?? set?.prompt ?? request.prompt ?? '',
    rows: 3,
    onClose: (text) => (promptDraft = text),
  });
}

export function chooseScope(): void {
  const {node, projects} = fleetStore.getState();
  const {set, request} = suggestStore.getState();
  const scopes = ['global', `node:${node?.name}`, ...projects.map(({name}) => `project:${name}`)];
  openMenu({
    title: 'Ask about',
    lines: ['It narrows what is looked at, and not what may be run.'],
    index: Math.max(0, scopes.indexOf(set?.scope ?? 'global')),
    items: scopes.map((scope) => ({label: scope, run: () => ask({n: request.n, scope})})),
  });
}

/** Shows the newest set, and asks for another if that is out of date. A run that is being watched stays. */
export async function catchUp(): Promise<void> {
  const {suggest} = fleetStore.getState();
  const {set: before, asking, request} = suggestStore.getState();
  if (!suggest || asking || before?.suggestions.some(isRunning)) return;
  if (!suggest.set_uuid) return ask(inSameScope(), surroundings.reader);

  suggestStore.setState({isLoading: true, failure: undefined});
  try {
    const newest = await surroundings.reader.call('suggest.show', {set: suggest.set_uuid});
    const now = suggestStore.getState();
    if (now.set?.uuid === before?.uuid) showSet(newest);
    const isWanted = now.request === request && !newest.suggestions.some(isRunning);
    if (isWanted && isOutdated(newest, fleetStore.getState().feed, suggest.model, Date.now())) {
      void ask({}, surroundings.reader);
    }
  } catch (error) {
    suggestStore.setState({failure: explain(error)});
  } finally {
    suggestStore.setState({isLoading: false});
  }
}

function inSameScope(): Request {
  const {set, request} = suggestStore.getState();
  return set ? {n: request.n, scope: set.scope} : {...request, prompt: undefined};
}

import {createStore} from 'zustand/vanilla';
import type {SuggestionRun} from '../../daemon-client/records/suggestion.ts';
import {fleetStore} from '../stores/fleet.ts';
import {explain} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {uiStore} from '../stores/ui.ts';
import {colorsOnly} from '../viewer/colors-only.ts';
import {message} from '../viewer/document.ts';
import {textContent} from '../viewer/text-document.ts';
import {outputViewer} from '../viewer/viewer.ts';
import {addressOf, chosen, isRunning, suggestStore, type Chosen} from './store.ts';

const POLL_MS = 250;

/** The run whose output is shown. */
export const outputStore = createStore<{run: SuggestionRun | undefined}>(() => ({run: undefined}));

/** One run, for as long as it is on the screen and its status stays the same. */
interface Showing {
  subject: string;
  version: string;
  text?: string;
  next?: NodeJS.Timeout;
}

let showing: Showing | undefined;

/** Keeps the viewer below the list filled with the output of the item under the cursor. */
export function followOutput(signal: AbortSignal): void {
  for (const store of [uiStore, suggestStore, fleetStore]) store.subscribe(() => signal.aborted || refresh());
  signal.addEventListener('abort', () => {
    clearTimeout(showing?.next);
    showing = undefined;
  });
}

function refresh(): void {
  const {view, focus} = uiStore.getState();
  const target = view === 'suggest' ? chosen() : undefined;
  const subject = target?.item.run_count ? `${target.item.uuid} ${target.item.run_count}` : undefined;
  // Nothing moves under a reader, and old output stays while the daemon is away.
  const isHeld = focus === 'reader' || fleetStore.getState().awaySince !== undefined;
  const version = subject && [subject, target?.item.last_run_status, isHeld].join();
  if (version === showing?.version) return;

  clearTimeout(showing?.next);
  const isAnother = subject !== showing?.subject;
  showing = subject && version ? {subject, version} : undefined;
  if (isAnother) {
    outputViewer.open(message(subject ? 'Loading…' : ''), 'end');
    outputStore.setState({run: undefined});
  }
  if (target && showing && !(isHeld && outputStore.getState().run)) void load(showing, target);
}

async function load(mine: Showing, target: Chosen): Promise<void> {
  try {
    const {text, run} = await surroundings.reader.call('suggest.logs', {...addressOf(target), color: true});
    if (mine !== showing) return;
    const silence = run.status === 'running' ? 'No output yet.' : 'It printed nothing.';
    if (text !== mine.text)
      outputViewer.update(text.trim() ? textContent([{text: colorsOnly(text)}]) : message(silence));
    mine.text = text;
    outputStore.setState({run});
  } catch (error) {
    if (mine !== showing) return;
    if (!outputStore.getState().run) outputViewer.update(message(explain(error), 'bad'));
  }
  if (isRunning(target.item)) mine.next = setTimeout(() => void load(mine, target), POLL_MS).unref();
}

import type {Conflict, Landing} from '../../daemon-client/records/landing.ts';
import {oneLine} from '../../daemon-client/text.ts';
import {fleetStore, loadingText} from '../stores/fleet.ts';
import {explain} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {uiStore} from '../stores/ui.ts';
import {colorsOnly} from '../viewer/colors-only.ts';
import {message, type Content} from '../viewer/document.ts';
import {textContent} from '../viewer/text-document.ts';
import {landingViewer} from '../viewer/viewer.ts';
import {recordOf} from './items.ts';
import {landingStore, selectedItem} from './selection.ts';

const POLL_MS = 400;

/** One row's detail, for as long as it is on the screen and its record stays the same. */
interface Showing {
  key: string;
  version: string;
  log?: string;
  next?: NodeJS.Timeout;
}

let showing: Showing | undefined;

/** Keeps the Landing view's viewer filled with the files and the check output of the selected row. */
export function followLandingDetail(signal: AbortSignal): void {
  for (const store of [uiStore, landingStore, fleetStore]) store.subscribe(() => signal.aborted || refresh());
  signal.addEventListener('abort', () => clearTimeout(showing?.next));
}

function refresh(): void {
  const {view, focus} = uiStore.getState();
  const item = view === 'landing' ? selectedItem() : undefined;
  // Nothing moves under a reader, and old output stays while the daemon is away.
  const isHeld = focus === 'reader' || fleetStore.getState().awaySince !== undefined;
  const version = item && JSON.stringify([item, isHeld]);
  if (version === showing?.version) return;

  clearTimeout(showing?.next);
  const isAnother = item?.key !== showing?.key;
  showing = item && version ? {key: item.key, version} : undefined;
  if (!item || !showing) return;

  if (isAnother) landingViewer.open(contentOf(recordOf(item)), item.kind === 'landing' ? 'end' : 'start');
  else if (!isHeld && item.kind === 'conflict') landingViewer.update(contentOf(item.conflict));
  if (!isHeld && item.kind === 'landing') void load(showing, item.landing);
}

async function load(target: Showing, landing: Landing): Promise<void> {
  const log = await surroundings.reader.call('landing.log', {landing: landing.id}).then(
    ({text}) => text,
    (error: unknown) => `✗ The output could not be read. ${explain(error)}`,
  );
  if (target !== showing) return;
  if (log !== target.log) landingViewer.update(contentOf(landing, log));
  target.log = log;
  if (landing.status === 'checking') target.next = setTimeout(() => void load(target, landing), POLL_MS).unref();
}

function contentOf({files}: Landing | Conflict, log?: string): Content {
  const sections = [
    {heading: 'Files', text: files.map(oneLine).join('\n')},
    {heading: 'Check output', text: colorsOnly(log ?? '')},
  ].filter(({text}) => text.trim());
  return sections.length > 0 ? textContent(sections) : message(log === undefined ? loadingText() : 'No check output.');
}

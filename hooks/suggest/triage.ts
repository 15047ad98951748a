import {standingOf} from '../../daemon-client/suggestion-text.ts';
import {count, oneLine} from '../../daemon-client/text.ts';
import {openPrompt} from '../dialogs/prompt.ts';
import {setFilter} from '../stores/filter.ts';
import {notify} from '../stores/notice.ts';
import {surroundings} from '../stores/surroundings.ts';
import {isStillAt, runOrAsk} from './running.ts';
import {addressOf, chosen, reread, suggestStore, type Chosen} from './store.ts';

const EDITOR_ROWS = {least: 6, most: 20};

/** The UUIDs of the items that were dismissed from here, oldest first. */
const dismissals: string[] = [];
/** The last dismissal, until the set shows it. */
let underWay: {target: Chosen; done: Promise<unknown>} | undefined;
/** Edits that were left unfinished, by their item's UUID. */
const drafts = new Map<string, string>();

/** The cursor goes on at once to the next item that waits for a decision. */
export async function dismiss(target: Chosen): Promise<void> {
  const {items} = suggestStore.getState();
  const next = items.find((item) => item.number > target.item.number && standingOf(item) === 'ready');
  if (next) suggestStore.setState({uuid: next.uuid});
  dismissals.push(target.item.uuid);
  const done = surroundings.daemon.call('suggest.dismiss', addressOf(target)).then(() => reread(target.set));
  underWay = {target, done};
  try {
    await done;
  } finally {
    if (underWay?.done === done) underWay = undefined;
  }
}

/** The dismissed item under the cursor, or else the one of this set that was dismissed last. */
export function toBringBack(): Chosen | undefined {
  if (underWay) return underWay.target;
  const {set, uuid: selected} = suggestStore.getState();
  const item = [...dismissals, selected]
    .map((wanted) => set?.suggestions.find(({uuid, dismissed}) => dismissed && uuid === wanted))
    .findLast(Boolean);
  return set && item && {set, item};
}

export async function bringBack(target: Chosen): Promise<void> {
  await underWay?.done;
  await surroundings.daemon.call('suggest.dismiss', {...addressOf(target), undo: true});
  await reread(target.set);
  const {items} = suggestStore.getState();
  if (items.some(({uuid}) => uuid === target.item.uuid)) suggestStore.setState({uuid: target.item.uuid});
}

export function copyCommand({item: {command}}: Chosen): void {
  surroundings.copy(command);
  const lines = command.trimEnd().split('\n').length;
  notify(lines > 1 ? `Copied the command: ${count(lines, 'line')}` : 'Copied the command');
}

export function editAndRun(target: Chosen): void {
  const {uuid, name, command} = target.item;
  const draft = drafts.get(uuid) || command;
  openPrompt(`Edit and run: ${oneLine(name)}`, 'shell text', (script) => runEdited(target, script), {
    verb: 'run',
    draft,
    rows: Math.max(EDITOR_ROWS.least, Math.min(EDITOR_ROWS.most, draft.split('\n').length + 1)),
    onClose: (text) => drafts.set(uuid, text),
  });
}

async function runEdited(original: Chosen, script: string): Promise<void> {
  const item = await surroundings.daemon.call('suggest.edit', {...addressOf(original), script});
  drafts.delete(original.item.uuid);
  await reread(original.set);
  if (!isStillAt(original)) return notify(`Your edit is item ${item.number}. It has not run.`, 'warning');

  setFilter('suggest', '');
  suggestStore.setState({uuid: item.uuid});
  const edited = chosen();
  if (edited?.item.uuid === item.uuid) await runOrAsk(edited);
}

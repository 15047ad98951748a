import {whyNotRunnable} from '../../daemon-client/suggestion-text.ts';
import {oneLine} from '../../daemon-client/text.ts';
import {paragraph, type Row} from '../screen/cells.ts';
import type {Theme} from '../screen/themes.ts';
import {surroundings} from '../stores/surroundings.ts';
import {documentOf, message, type Content} from '../viewer/document.ts';
import {suggestionViewer} from '../viewer/viewer.ts';
import {commandRows} from './command-rows.ts';
import {chosen, suggestStore, type Chosen} from './store.ts';

/** A title bar has this much less room than the text below it. */
const TITLE_TRIMMINGS = 2;

/** Keeps the viewer beside the list filled with the item under the cursor. */
export function followSuggestionDetail(): void {
  suggestStore.subscribe(({set, uuid}, before) => {
    if (set === before.set && uuid === before.uuid) return;
    const now = chosen();
    const content = now ? contentOf(now) : message('');
    if (uuid === before.uuid) suggestionViewer.update(content);
    else suggestionViewer.open(content, 'start');
  });
}

export function isCommandInView(): boolean {
  const {document, top, size} = suggestionViewer;
  const [, first = 0, end = Infinity] = document.sections ?? [];
  return first >= top && end <= top + size.height;
}

/** Once an item has run, its facts may be cut off: the keys that scroll are then better spent on its output. */
export function needsScrolling(height: number): boolean {
  const {length, sections: [, , end = length] = []} = suggestionViewer.document;
  return (chosen()?.item.run_count ? end : length) > height;
}

/** Where an item runs, with the home folder as `~`. */
export function placeOf({set: {cwd, node}}: Chosen): string {
  const {HOME: home} = surroundings.environment;
  return `in ${home && `${cwd}/`.startsWith(`${home}/`) ? `~${cwd.slice(home.length)}` : cwd} on ${node}`;
}

/** Its sections are the reasons, the command and the facts. */
function contentOf(shown: Chosen): Content {
  const {name, reason, command} = shown.item;
  return (width, theme) => {
    const above = [
      ...(name.length + TITLE_TRIMMINGS > width ? paragraph(oneLine(name), width, theme.strong) : []),
      ...warnings(shown, width, theme),
      ...paragraph(reason.trim(), width),
      [],
    ];
    const script = commandRows(command, width, theme);
    const rows = [...above, ...script, [], ...paragraph(factsOf(shown), width, theme.muted)];
    return {...documentOf(rows), sections: [0, above.length, above.length + script.length]};
  };
}

function warnings({item}: Chosen, width: number, theme: Theme): Row[] {
  const isSpent = item.run_count > 0 && !item.allow_multiple_runs;
  return [
    ...(item.denied ? paragraph(`✗ Denied: ${item.denied}`, width, theme.bad) : []),
    ...(item.parse_valid === false ? paragraph(`? Invalid: ${item.parse_error}`, width, theme.warning) : []),
    ...(item.changed && !isSpent ? paragraph(`⚠ Changed: ${item.changed}`, width, theme.warning) : []),
  ];
}

function factsOf(shown: Chosen): string {
  const {set, item} = shown;
  const original = set.suggestions.find(({uuid}) => uuid === item.edited_from);
  const facts = [
    `item ${item.number}`,
    item.type,
    item.allow_multiple_runs ? 'may run again' : 'runs once',
    ...(item.caution && !whyNotRunnable(item) ? ['asks first'] : []),
    ...(original ? [`your edit of item ${original.number}`] : []),
  ];
  return `${facts.join(' · ')}\n${placeOf(shown)}`;
}

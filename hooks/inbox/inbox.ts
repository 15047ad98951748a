import {createStore} from 'zustand/vanilla';
import type {AllowRule, Choice} from '../../daemon-client/records/choice.ts';
import {valueOf} from '../input/text-field.ts';
import {paragraph, type Row} from '../screen/cells.ts';
import {compileFilter, filterStore} from '../stores/filter.ts';
import {fleetStore} from '../stores/fleet.ts';
import {uiStore} from '../stores/ui.ts';
import {documentOf, message, type Content} from '../viewer/document.ts';
import {inboxViewer} from '../viewer/viewer.ts';
import {entriesOf, isCacosOwn, usualWay, type Entry} from './entries.ts';

const FILTER_FIELDS: Record<string, (choice: Choice) => string> = {
  kind: ({kind}) => kind,
  agent: ({agent_name: name}) => name,
  project: ({project}) => project,
};

interface Inbox {
  entries: readonly Entry[];
  /** The entry that is open, and the way of answering it that is under the cursor. */
  key: string | undefined;
  way: number;
  /** The agents whose prompts were asked for from the list. Others are not shown, and so not answered with them. */
  only: ReadonlySet<string> | undefined;
  /** When another prompt last took the place of the open one. */
  replacedAt: number;
  /** The entries whose answer is on its way. */
  answering: ReadonlySet<string>;
}

export const inboxStore = createStore<Inbox>(() => ({
  entries: [],
  key: undefined,
  way: 0,
  only: undefined,
  replacedAt: -Infinity,
  answering: new Set(),
}));

export function openEntry(): Entry | undefined {
  const {entries, key} = inboxStore.getState();
  return entries.find((entry) => entry.key === key);
}

export function openInboxFor(agentIds: readonly string[]): void {
  inboxStore.setState({only: new Set(agentIds)});
  uiStore.setState({view: 'inbox'});
}

export function showEntry(entry: Entry | undefined, way = usualWay(entry)): void {
  if (entry?.key !== inboxStore.getState().key) inboxViewer.open(contentOf(entry), 'start');
  inboxStore.setState({key: entry?.key, way});
}

/** Moves among the answers, and from the last of one prompt on to the next prompt. */
export function moveInInbox(steps: number): void {
  const {entries, key, way} = inboxStore.getState();
  const stops = entries.flatMap((entry) => entry.ways.map((_, index) => ({entry, index})));
  const at = stops.findIndex(({entry, index}) => entry.key === key && index === way);
  const stop = stops[Math.max(0, Math.min(stops.length - 1, at + steps))];
  showEntry(stop?.entry, stop?.index);
}

export function turnEntry(step: 1 | -1): void {
  const {entries, key} = inboxStore.getState();
  showEntry(entries.at((entries.findIndex((entry) => entry.key === key) + step) % entries.length));
}

export function followInbox(): void {
  fleetStore.subscribe(
    ({choices, rules}, before) => (choices !== before.choices || rules !== before.rules) && relist(),
  );
  filterStore.subscribe(({inbox}, before) => inbox !== before.inbox && relist());
  uiStore.subscribe(({view}, before) => {
    if (view === before.view) return;
    inboxStore.setState({key: undefined, replacedAt: -Infinity, ...(view !== 'inbox' && {only: undefined})});
    relist();
  });
}

function relist(): void {
  const {choices, rules} = fleetStore.getState();
  const {only, key, way, entries: before} = inboxStore.getState();
  const wasOpen = openEntry();
  const asked = choices.filter(({agent_id: id}) => only?.has(id) ?? true);
  if (only && asked.length === 0) return uiStore.setState({view: 'agents'});
  const filter = valueOf(filterStore.getState().inbox);
  const entries = entriesOf(
    asked.filter(compileFilter(filter, FILTER_FIELDS, (choice) => `${choice.agent_name} ${choice.question}`)),
    only
      ? []
      : rules.filter(compileFilter<AllowRule>(filter, {project: ({project}) => project}, ({command}) => command)),
  );
  inboxStore.setState({entries});

  const open = openEntry();
  // A prompt takes the cursor from a rule, unless the next Enter is meant to revoke that.
  const isFirstPrompt = entries[0]?.kind === 'prompt' && before[0]?.kind !== 'prompt' && !(open && way > 0);
  if (open && !isFirstPrompt) return inboxViewer.update(contentOf(open));
  const neighbour = entries[before.findIndex((entry) => entry.key === key)];
  showEntry(neighbour?.kind === wasOpen?.kind && !isFirstPrompt ? (neighbour ?? entries[0]) : entries[0]);
  if (wasOpen) inboxStore.setState({replacedAt: performance.now()});
}

function contentOf(entry: Entry | undefined): Content {
  if (!entry) return message('');
  return (width, theme) => {
    if (entry.kind === 'rule') return documentOf(paragraph(entry.rule.command, width, theme.strong));
    const {question, kind} = entry.first;
    const details = entry.choices.flatMap(({detail, agent_name: name}): Row[] => {
      const source = isCacosOwn(kind) ? '' : `The terminal of ${name} shows:\n`;
      return detail ? paragraph(`\n${source}${detail}`, width, theme.muted) : [];
    });
    const isExact = kind === 'permission' || kind === 'question' || isCacosOwn(kind);
    return documentOf([...paragraph(question, width, isExact ? theme.strong : undefined), ...details]);
  };
}

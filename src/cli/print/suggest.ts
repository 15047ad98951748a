import type {Suggestion, SuggestionRun, SuggestionSet} from '../../../daemon-client/records/suggestion.ts';
import {standingOf} from '../../../daemon-client/suggestion-text.ts';
import {age, count, oneLine} from '../../../daemon-client/text.ts';
import type {Printers} from './result.ts';
import {table} from './table.ts';

const SHORT_UUID = 8;
const LAST_LINES = 20;

export const suggestPrinters: Printers = {
  suggest(output) {
    if (!output) return '';
    return 'suggestions' in output ? setText(output) : `${output.system}\n\n${output.prompt}`;
  },
  'suggest.generate': setText,
  'suggest.show': setText,
  'suggest.resume': (set) => (set ? setText(set) : ''),
  'suggest.list': setTable,
  'suggest.run': runText,
  'suggest.cancel': runText,
  'suggest.attach': afterAttaching,
  'suggest.logs': ({text}) => text,
  'suggest.dismiss': ({name, dismissed}) => `"${name}" is ${dismissed ? 'dismissed' : 'back'}.`,
  'suggest.edit': itemText,
  'suggest.check': ({reason}) => (reason === null ? 'Allowed.' : `Denied: ${reason}`),
};

function setText(set: SuggestionSet): string {
  const {uuid, scope, prompt, model, created_at: createdAt, suggestions, notes, cwd} = set;
  const origin = `from ${model ?? 'rules'} · ${scope} · ${age(createdAt, Date.now())} ago`;
  const heading = [`Set ${uuid} · ${origin}`, ...(prompt ? [`Asked: ${oneLine(prompt)}`] : [])].join('\n');
  const items = suggestions.length > 0 ? suggestions.map(itemText) : ['There is nothing to suggest.'];
  const isAnyReady = suggestions.some((item) => standingOf(item) === 'ready');
  const hint = isAnyReady && `\`caco suggest run ${uuid.slice(0, SHORT_UUID)} NUMBER\` runs one, in ${cwd}.`;
  return [heading, ...items, [...notes, hint].filter(Boolean).join('\n')].filter(Boolean).join('\n\n');
}

function itemText(item: Suggestion): string {
  const {number, name, reason, command, parse_error: error, denied, changed, caution} = item;
  const standing = standingOf(item);
  const lines = [
    reason,
    command && `$ ${command.replaceAll('\n', '\n  ')}`,
    denied && `Denied: ${denied}`,
    error && `Invalid: ${error}`,
    changed && `Changed: ${changed}`,
    standing === 'ready' && caution && `Take care: ${caution}`,
  ];
  const body = lines.filter(Boolean).join('\n').replace(/^/gm, '   ');
  return `${number}. ${name}${standing === 'ready' ? '' : `  [${standing}]`}\n${body}`;
}

function setTable(sets: readonly SuggestionSet[]): string {
  if (sets.length === 0) return 'There are no sets. `caco suggest` makes one.';
  const rows = sets.map(({uuid, created_at: createdAt, model, scope, suggestions, prompt}) => [
    uuid,
    age(createdAt, Date.now()),
    model ?? 'rules',
    scope,
    `${count(suggestions.length, 'item')}, ${suggestions.filter((item) => item.run_count > 0).length} run`,
    (prompt ?? '').slice(0, 60),
  ]);
  return table([['SET', 'AGE', 'FROM', 'SCOPE', 'ITEMS', 'PROMPT'], ...rows]);
}

function runText({set_uuid: set, item_uuid: item, status, reason}: SuggestionRun): string {
  const named = `${set.slice(0, SHORT_UUID)} ${item.slice(0, SHORT_UUID)}`;
  const logs = `\`caco suggest logs ${named}\` prints its output`;
  if (status !== 'running') return `${status[0]?.toUpperCase()}${status.slice(1)}: ${reason}. ${logs}.`;
  return `It is running. ${logs}, and \`caco suggest attach ${named}\` lets you watch and type.`;
}

/** The terminal forgets a run's screen when the run ends. */
function afterAttaching({text, run}: {text: string; run: SuggestionRun}): string {
  const last = run.status === 'running' || !text ? [] : text.split('\n').slice(-LAST_LINES);
  return [...last, runText(run)].join('\n');
}

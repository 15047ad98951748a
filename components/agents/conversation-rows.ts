import type {Choice} from '../../daemon-client/records/choice.ts';
import type {Conversation, Entry} from '../../daemon-client/records/conversation.ts';
import {count, oneLine} from '../../daemon-client/text.ts';
import {fit, paragraph, span, toRow, type Row} from '../../hooks/screen/cells.ts';
import type {Span, Style} from '../../hooks/screen/style.ts';
import type {Theme} from '../../hooks/screen/themes.ts';

const SHOWN = {outputLines: 4, callRows: 3, thinkingRows: 2, queued: 3};
const INDENT = span('   ');

/** Wrapped text beside a mark of three columns. */
function marked(mark: Span, text: string, width: number, style?: Style): Row[] {
  return paragraph(text, width - 4, style).map((row, index) => [...toRow(index === 0 ? mark : INDENT), ...row]);
}

function toolRows({text, output, status}: Entry, width: number, theme: Theme): Row[] {
  const marks = {running: span(' ◌ ', theme.accent), done: span(' ● ', theme.good), failed: span(' ✗ ', theme.bad)};
  const lines = output ? output.split('\n') : [];
  const hidden = lines.length - SHOWN.outputLines;
  const shown = [...(hidden > 0 ? [`… ${count(hidden, 'earlier line')}`] : []), ...lines.slice(-SHOWN.outputLines)];
  return [
    ...marked(marks[status ?? 'done'], text, width, theme.name).slice(0, SHOWN.callRows),
    ...shown.map((line) => fit(toRow(span('   │ ', theme.border), span(line, theme.muted)), width)),
  ];
}

function entryRows(entry: Entry, width: number, height: number, theme: Theme): Row[] {
  const {kind, from} = entry;
  // No more of a long text is laid out than could show.
  const text = entry.text.split('\n').slice(-height).join('\n');
  switch (kind) {
    case 'prompt': {
      const sender = from && from !== 'the operator' ? `${from}: ` : '';
      return marked(span(' › ', theme.accent), sender + text, width, theme.strong);
    }
    case 'reply':
      return marked(INDENT, text, width);
    case 'thinking':
      return marked(INDENT, text, width, {...theme.muted, italic: true}).slice(-SHOWN.thinkingRows);
    case 'tool':
      return toolRows(entry, width, theme);
    case 'notice':
      return marked(INDENT, text, width, theme.muted);
    case 'error':
      return marked(span(' ! ', theme.bad), text, width, theme.bad);
  }
}

/** As much of the end of a conversation as fits. */
export function conversationRows({entries, queued}: Conversation, width: number, height: number, theme: Theme): Row[] {
  const rows: Row[] = queued.slice(0, SHOWN.queued).map(({text, reason}) => {
    const why = toRow(span(` (${reason}) `, theme.muted));
    const start = toRow(span(' … ', theme.warning), span(oneLine(text)));
    return [...fit(start, Math.min(start.length, Math.max(width / 2, width - why.length) | 0)), ...why];
  });
  if (queued.length > SHOWN.queued)
    rows.push(toRow(INDENT, span(`and ${queued.length - SHOWN.queued} more`, theme.muted)));

  let below: Entry | undefined;
  for (const entry of entries.toReversed()) {
    if (rows.length >= height) break;
    const isGrouped = entry.kind === below?.kind && (entry.kind === 'notice' || entry.kind === 'tool');
    rows.unshift(...entryRows(entry, width, height, theme), ...(rows.length > 0 && !isGrouped ? [[]] : []));
    below = entry;
  }
  return height > 0 ? rows.slice(-height) : [];
}

/** A prompt and its options. The question gives way if they do not all fit. */
export function promptRows(choice: Choice, picked: number | undefined, width: number, height: number, theme: Theme) {
  const lead = choice.kind === 'permission' ? 'Allow this? ' : '';
  const question = marked(span(' ? ', theme.warning), lead + choice.question, width, theme.warning);
  const options = choice.options.map((label, index) =>
    index === picked
      ? fit(toRow(span(` ❯ ${oneLine(label)}`, {...theme.accent, bold: true})), width)
      : fit(toRow(INDENT, span(oneLine(label))), width),
  );
  const room = Math.max(1, height - options.length);
  const isCut = question.length > room;
  const shown = isCut
    ? [...question.slice(0, room - 1), toRow(INDENT, span('… the Inbox has the rest', theme.muted))]
    : question;
  return {rows: [...shown, ...options].slice(-Math.max(1, height)), isCut};
}

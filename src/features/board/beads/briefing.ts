import type {BeadDetail, BeadEvent} from '../../../../daemon-client/records/bead.ts';

const LONGEST_DESCRIPTION = 24 * 1024;
const LONGEST_HISTORY = 16 * 1024;
const LONGEST_ENTRY = 6 * 1024;
const TELLING: readonly BeadEvent['kind'][] = ['note', 'plan', 'test', 'approval', 'moved'];

/** A bead in words, for an agent. Its title comes first, since a goal's first line names the commit that lands. */
export function briefing(bead: BeadDetail): string {
  const {id, title, description, queue, priority, labels, history} = bead;
  const rest = `\`caco bd show ${id}\` has the rest`;
  const entries = history.filter(({kind}) => TELLING.includes(kind)).map((event) => entryOf(event, rest));
  let bytes = 0;
  const tooOld = entries.findLastIndex((entry) => (bytes += Buffer.byteLength(entry)) > LONGEST_HISTORY);
  const told = [...(tooOld >= 0 ? [`- (${rest})`] : []), ...entries.slice(tooOld + 1)];

  return [
    title,
    `This is bead ${id}, in ${queue}, with priority ${priority}${labels.length > 0 ? ` and the labels ${labels.join(', ')}` : ''}.`,
    shortened(description, LONGEST_DESCRIPTION, rest),
    told.length > 0 && `Its history:\n${told.join('\n')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function entryOf({kind, actor, text, result, commit}: BeadEvent, rest: string): string {
  const what = [kind, result, commit && `of ${commit.slice(0, 7)}`].filter(Boolean).join(' ');
  return `- ${what}, by ${actor}: ${shortened(text, LONGEST_ENTRY, rest).replaceAll('\n', '\n  ')}`;
}

export function shortened(text: string, mostBytes: number, rest: string): string {
  if (Buffer.byteLength(text) <= mostBytes) return text;
  return `${Buffer.from(text).toString('utf8', 0, mostBytes)}… (${rest})`;
}

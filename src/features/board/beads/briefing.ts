import type {BeadDetail, BeadEvent} from '../../../../daemon-client/records/bead.ts';
import {CLOSED, IN_PROGRESS, OPEN} from '../../../platform/config/board-rules.ts';
import type {EvidenceKind} from '../../../platform/config/board-schema.ts';

const LONGEST_DESCRIPTION = 24 * 1024;
const LONGEST_HISTORY = 16 * 1024;
const LONGEST_ENTRY = 6 * 1024;
const TELLING: readonly BeadEvent['kind'][] = ['note', 'plan', 'test', 'approval', 'moved'];

const HINTS: Record<EvidenceKind, string> = {
  plan: "a plan (`caco bd note ID --kind plan 'TEXT'`)",
  commit: 'your work to be committed (`--commit` does that for you)',
  test: "a passed test (`caco bd note ID --result pass 'WHAT YOU RAN'`, or with the label stand: `caco stand lease`, then `caco stand release --result pass`)",
  still_tested: 'no new commit since its test',
  approval: "your approval (`caco bd note ID --kind approval 'TEXT'`)",
  dependencies: 'its dependencies to be closed',
  reason: "a reason (`--note 'TEXT'`)",
};

/** What an agent is told of a bead, after its title. */
export function briefing(bead: BeadDetail): string {
  const {id, description, queue, priority, labels, history} = bead;
  const rest = `\`caco bd show ${id}\` has the rest`;
  const entries = history.filter(({kind}) => TELLING.includes(kind)).map((event) => entryOf(event, rest));
  let bytes = 0;
  const tooOld = entries.findLastIndex((entry) => (bytes += Buffer.byteLength(entry)) > LONGEST_HISTORY);
  const told = [...(tooOld >= 0 ? [`- (${rest})`] : []), ...entries.slice(tooOld + 1)];

  return [
    `This is bead ${id}, in ${queue}, with priority ${priority}${labels.length > 0 ? ` and the labels ${labels.join(', ')}` : ''}.`,
    shortened(description, LONGEST_DESCRIPTION, rest),
    told.length > 0 && `Its history:\n${told.join('\n')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** A queue that `isFree` lists no moves, so its work may land at once. */
export function howToHandOn({id, queue, moves}: BeadDetail, {isFree}: {isFree: boolean}): string {
  const onwards = isFree ? moves.filter(({to}) => ![OPEN, IN_PROGRESS, CLOSED].includes(to)) : moves;
  const lines = onwards.map(({to, needs}) => {
    const hints = needs.map((need) => HINTS[need as EvidenceKind].replace('ID', id));
    return `- \`caco bd move ${id} ${to}\`${hints.length > 0 ? `, which needs ${hints.join('; and ')}` : ''}`;
  });
  if (isFree) {
    lines.push(
      '- `caco agent complete`, which lands your commits and then closes the bead (`--commit` commits for you)',
      `- \`caco bd close ${id} --reason 'TEXT'\`, only if there is nothing to land`,
    );
  }
  return `When your part is done, hand the bead on from ${queue} with one of these, and end your turn:\n${lines.join('\n')}`;
}

function entryOf({kind, actor, text, result, commit}: BeadEvent, rest: string): string {
  const what = [kind, result, commit && `of ${commit.slice(0, 7)}`].filter(Boolean).join(' ');
  return `- ${what}, by ${actor}: ${shortened(text, LONGEST_ENTRY, rest).replaceAll('\n', '\n  ')}`;
}

export function shortened(text: string, mostBytes: number, rest: string): string {
  if (Buffer.byteLength(text) <= mostBytes) return text;
  return `${Buffer.from(text).toString('utf8', 0, mostBytes)}… (${rest})`;
}

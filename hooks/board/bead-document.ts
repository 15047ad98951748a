import type {BeadDetail, BeadEvent} from '../../daemon-client/records/bead.ts';
import {clockTime} from '../../daemon-client/text.ts';
import {blanks, fit, paragraph, span, toRow, wrap, type Row} from '../screen/cells.ts';
import type {Span} from '../screen/style.ts';
import type {Theme} from '../screen/themes.ts';
import {documentOf, type Content} from '../viewer/document.ts';
import {asLine, needsText} from './look.ts';

const LABEL_WIDTH = 10;
const NARROWEST_SIDE_BY_SIDE = 120;
const GUTTER = 3;
/** What the panel's border takes from a title, besides the ID. */
const TITLE_MARGIN = 3;
const MOST_EVENTS = 60;
const LONGEST_EVENT = 4000;

/** A bead in full. Where there is room, its description is beside the rest. */
export function beadContent(bead: BeadDetail): Content {
  return (width, theme) => {
    const isTitleCut = toRow(span(bead.id + bead.title)).length + TITLE_MARGIN > width;
    const isWide = width >= NARROWEST_SIDE_BY_SIDE;
    const room = isWide ? Math.floor((width - GUTTER) / 2) : width;
    const description = bead.description.trim();
    const left = spaced([
      isTitleCut ? paragraph(asLine(bead.title), room, theme.strong) : [],
      description ? paragraph(description, room) : [],
    ]);
    const right = spaced([factRows(bead, room, theme), historyRows(bead, room, theme)]);
    if (!isWide || left.length === 0) return documentOf(spaced([left, right]));

    const length = Math.max(left.length, right.length);
    return documentOf(Array.from({length}, (_, y) => [...fit(left[y] ?? [], room + GUTTER), ...(right[y] ?? [])]));
  };
}

function spaced(blocks: readonly Row[][]): Row[] {
  return blocks.flatMap((rows) => (rows.length > 0 ? [[], ...rows] : [])).slice(1);
}

function factRows(bead: BeadDetail, width: number, theme: Theme): Row[] {
  const dependency = (id: string) => (bead.blocked_by.includes(id) ? id : `${id} ✓`);
  const facts = {
    labels: bead.labels.join(', '),
    'waits for': bead.dependencies.map(dependency).join(', '),
    blocks: bead.dependents.join(', '),
    moves: bead.moves.map(({to, needs}) => (needs.length > 0 ? `${to} (${needsText(needs)})` : to)).join(', '),
  };
  return Object.entries(facts).flatMap(([label, text]) =>
    (text ? paragraph(text, width - LABEL_WIDTH) : []).map((row, index) => [
      ...fit(toRow(span(index === 0 ? label : '', theme.muted)), LABEL_WIDTH),
      ...row,
    ]),
  );
}

/** The latest first. */
function historyRows({id, history}: BeadDetail, width: number, theme: Theme): Row[] {
  const older = history.length - MOST_EVENTS;
  return [
    toRow(span('History', {...theme.accent, bold: true})),
    ...history
      .slice(-MOST_EVENTS)
      .toReversed()
      .flatMap((event) => eventRows(event, width, theme)),
    ...(older > 0 ? paragraph(`\`caco bd show ${id}\` has ${older} more.`, width, theme.muted) : []),
  ];
}

function eventRows(event: BeadEvent, width: number, theme: Theme): Row[] {
  const text = event.text.length > LONGEST_EVENT ? `${event.text.slice(0, LONGEST_EVENT)}…` : event.text;
  const [first = '', ...rest] =
    event.kind === 'created' || text === `by ${event.actor}` ? [] : text.trim().split(/\r?\n/);
  const room = width - LABEL_WIDTH;
  const head = toRow(span(`${event.actor} `, theme.strong), kindSpan(event, theme), span(` ${first}`));
  const rows = [...wrap(head, room, {atWords: true}), ...rest.flatMap((line) => paragraph(line, room))];
  const time = fit(toRow(span(timeOf(event.at), theme.muted)), LABEL_WIDTH);
  return rows.map((row, index) => [...(index === 0 ? time : blanks(LABEL_WIDTH)), ...row]);
}

function kindSpan({kind, result, commit, on_stand: onStand}: BeadEvent, theme: Theme): Span {
  const words = [kind, result, commit && `of ${commit.slice(0, 7)}`, onStand && 'on the stand'].filter(Boolean);
  const isGood = kind === 'approval' || result === 'pass';
  return span(words.join(' '), isGood ? theme.good : result ? theme.bad : theme.muted);
}

function timeOf(instant: string): string {
  const day = new Date(instant).toDateString();
  return day === new Date().toDateString() ? clockTime(instant) : day.slice(4, 10);
}

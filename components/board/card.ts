import type {Agent} from '../../daemon-client/records/agent.ts';
import type {Card} from '../../daemon-client/records/bead.ts';
import {agentStateSpan, asLine, prioritySpan, reasonSpan} from '../../hooks/board/look.ts';
import {agentOfCard} from '../../hooks/board/store.ts';
import {BLANK, fit, paragraph, span, toRow, type Row} from '../../hooks/screen/cells.ts';
import type {Span} from '../../hooks/screen/style.ts';
import type {Theme} from '../../hooks/screen/themes.ts';

/** The column already says as much. */
const MERELY_READY = /^ready( for [\w, -]+)?$/;

/** The title and the reason may each take `textRows`. */
export function cardRows(card: Card, width: number, textRows: number, theme: Theme): Row[] {
  const {id, title, status, assignee} = card;
  const labels = span(asLine(card.labels.map((label) => `#${label}`).join(' ')), theme.literal);
  const agent = status === 'closed' ? undefined : agentOfCard(card);
  const reason = agent ? card.reason.replace(`its agent is ${agent.state}: `, '') : card.reason;
  const isSaid = MERELY_READY.test(reason) || (agent && reason === `held by ${assignee}`);
  return [
    toRow(span(id, {...theme.name, bold: true}), span(' '), prioritySpan(card, theme), span(' '), labels),
    ...clamped(span(asLine(title), status === 'closed' ? theme.muted : {}), width, textRows),
    ...(agent ? [toRow(agentStateSpan(agent, theme), span(` ${assignee ?? formerHolder(agent)}`))] : []),
    ...(isSaid ? [] : clamped(reasonSpan({...card, reason}, theme), width, textRows)),
  ];
}

/** A driven agent is named after its bead, so only a turn that has yet to end is worth naming. */
function formerHolder({name, driven, state, role}: Agent): string {
  if (!driven) return name;
  return state === 'running' ? (role ?? '') : '';
}

/** What does not fit fills the last row, up to an ellipsis. */
function clamped({text, style}: Span, width: number, most: number): Row[] {
  const rows = paragraph(text, width, style);
  if (rows.length <= most) return rows;
  const rest = rows.slice(most - 1, most + 1).flatMap((row) => (row.at(-1)?.text === ' ' ? row : [...row, BLANK]));
  return [...rows.slice(0, most - 1), fit(rest, width)];
}

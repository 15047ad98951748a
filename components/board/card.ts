import type {Card} from '../../daemon-client/records/bead.ts';
import {agentStateSpan, asLine, prioritySpan, reasonSpan} from '../../hooks/board/look.ts';
import {agentOfCard} from '../../hooks/board/store.ts';
import {fit, paragraph, span, toRow, type Row} from '../../hooks/screen/cells.ts';
import type {Theme} from '../../hooks/screen/themes.ts';

/** The column already says as much. */
const MERELY_READY = /^ready( for [\w, -]+)?$/;

export function cardRows(card: Card, width: number, titleRows: number, theme: Theme): Row[] {
  const labels = span(asLine(card.labels.map((label) => `#${label}`).join(' ')), theme.literal);
  const [first = [], ...rest] = paragraph(asLine(card.title), width, card.status === 'closed' ? theme.muted : {});
  const title = [first, ...rest.slice(0, titleRows - 1)];
  const last = title.pop() ?? [];
  const isCut = rest.length >= titleRows;
  return [
    toRow(span(card.id, {...theme.name, bold: true}), span(' '), prioritySpan(card, theme), span(' '), labels),
    ...title,
    // What is left of the title fills its last row, up to the ellipsis.
    isCut
      ? fit([...last, ...toRow(span(last.at(-1)?.text === ' ' ? '' : ' ')), ...rest.slice(titleRows - 1).flat()], width)
      : last,
    ...statusRows(card, theme),
  ];
}

function statusRows(card: Card, theme: Theme): Row[] {
  const agent = card.status === 'closed' ? undefined : agentOfCard(card);
  const reason = agent ? card.reason.replace(`its agent is ${agent.state}: `, '') : card.reason;
  const isSaid = MERELY_READY.test(card.reason) || (agent && card.reason === `held by ${card.assignee}`);
  return [
    ...(agent ? [toRow(agentStateSpan(agent, theme), span(` ${card.assignee ?? agent.name}`))] : []),
    ...(isSaid ? [] : [toRow(reasonSpan({...card, reason}, theme))]),
  ];
}

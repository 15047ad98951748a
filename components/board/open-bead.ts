import {age} from '../../daemon-client/text.ts';
import {agentStateSpan, asLine, prioritySpan, reasonSpan} from '../../hooks/board/look.ts';
import {agentOfCard, boardStore, selectedCard, selectedColumn} from '../../hooks/board/store.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {fit, paragraph, span, toRow} from '../../hooks/screen/cells.ts';
import {clockStore} from '../../hooks/stores/clock.ts';
import {fleetStore, loadingText} from '../../hooks/stores/fleet.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {beadViewer} from '../../hooks/viewer/viewer.ts';
import {titleBar} from '../kit/bar.ts';
import {viewerSource} from '../kit/viewer-source.ts';

export const beadTitle = titleBar([boardStore, uiStore], (theme) => {
  const card = selectedCard();
  return {
    name: card
      ? toRow(span(`${card.id} `, {...theme.name, bold: true}), span(asLine(card.title), theme.strong))
      : toRow(span(selectedColumn()?.name ?? '', theme.strong)),
    isFocused: uiStore.getState().focus === 'reader',
  };
});

const document = viewerSource(beadViewer);
let linesAbove = 0;

/** What the bead waits for and what its agent does stay in view above the rest, which scrolls. */
export const beadBody: Source = {
  watches: [...document.watches, boardStore, fleetStore, clockStore],
  paint({width, height}) {
    const [card, theme] = [selectedCard(), themeStore.getState()];
    if (!card) return {rows: paragraph(selectedColumn()?.count === 0 ? 'No bead is here.' : '', width, theme.muted)};

    const since = (instant: string) => age(instant, Date.now());
    const where = span(` in ${card.queue} · changed ${since(card.updated_at)} ago · `, theme.muted);
    const above = [toRow(prioritySpan(card, theme), where, reasonSpan(card, theme))];
    const agent = card.status === 'closed' ? undefined : agentOfCard(card);
    if (agent) {
      const doing = span(` ${since(agent.state_since)}: ${asLine(agent.reason)}`);
      above.push(toRow(span(`${agent.name} `, theme.strong), agentStateSpan(agent, theme), doing));
    }
    linesAbove = above.length;
    const {rows} = document.paint({width, height: Math.max(1, height - linesAbove)});
    const {detail, unreadable} = boardStore.getState();
    const meanwhile =
      unreadable?.id === card.id
        ? paragraph(unreadable.why, width, theme.bad)
        : paragraph(loadingText(), width, theme.muted);
    return {rows: [...above.map((row) => fit(row, width)), ...(detail?.id === card.id ? rows : meanwhile)]};
  },
  onMouse: (mouse) => document.onMouse?.({...mouse, y: mouse.y - linesAbove}),
};

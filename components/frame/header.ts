import {whyOutdated} from '../../daemon-client/daemon-process.ts';
import {age, count} from '../../daemon-client/text.ts';
import {costText, tokensText} from '../../daemon-client/usage-text.ts';
import {actionById, keyFor, keymapStore, perform} from '../../hooks/actions/index.ts';
import {needsYou} from '../../hooks/agents/groups.ts';
import {isUnderWay} from '../../hooks/landing/items.ts';
import {span, toRow} from '../../hooks/screen/cells.ts';
import type {Span} from '../../hooks/screen/style.ts';
import type {Theme} from '../../hooks/screen/themes.ts';
import {clockStore} from '../../hooks/stores/clock.ts';
import {fleetStore} from '../../hooks/stores/fleet.ts';
import {surroundings} from '../../hooks/stores/surroundings.ts';
import {uiStore, views, type View} from '../../hooks/stores/ui.ts';
import {bar, spread, widthOf, type Piece} from '../kit/bar.ts';

/** Any closer, and a fact would read as part of the last tab. */
const GAP = 2;
/** Below this width the tabs close up, so that all of them fit with their counts. */
const ROOMY = 100;

export const header = bar([fleetStore, uiStore, clockStore, keymapStore], (width, theme) => {
  const {view, banner} = uiStore.getState();
  const {choices, landings, board, suggest, cluster} = fleetStore.getState();
  const counts: Partial<Record<View, number>> = {
    inbox: choices.length,
    landing: landings.filter(isUnderWay).length,
    board: board?.unclosed,
    suggest: suggest?.open,
  };
  const shown = views.filter(({id}) => id !== 'nodes' || cluster || view === id);
  const tabs = shown.map(({id, title}): Piece => {
    const action = actionById(`view_${id}`);
    const style = id === view ? {...theme.accent, bold: true, underline: true} : undefined;
    return {
      row: toRow(
        span(`${width < ROOMY ? ' ' : '  '}${keyFor(action) ?? ''} `, theme.muted),
        span(title, style),
        span(counts[id] ? ` (${counts[id]})` : '', id === 'inbox' ? theme.warning : theme.accent),
      ),
      onClick() {
        uiStore.setState({focus: 'list'});
        perform(action);
      },
    };
  });
  const left = [{row: toRow(span(' caco', theme.strong))}, ...tabs];
  // A banner gives way a sentence at a time.
  for (const words of banner ? `   ${banner}`.split(/(?=\. )/) : [])
    left.push({row: toRow(span(words, theme.warning))});

  const facts = fleetFacts(theme).map((fact) => ({row: toRow(fact, span(' · ', theme.muted))}));
  const right = [...facts, {row: toRow(connection(theme), span(' '))}];
  // That the data is old matters more than anything at the left.
  while (left.length > 1 && widthOf([...left, ...right.slice(-1)]) >= width) left.pop();
  while (right.length > 1 && widthOf([...left, ...right]) + GAP > width) right.shift();
  return spread(left, right, width);
});

export function connection(theme: Theme): Span {
  const {awaySince, cluster} = fleetStore.getState();
  if (awaySince !== undefined) return span(`✗ daemon away, data ${age(awaySince, Date.now())} old`, theme.bad);
  if (cluster && !cluster.connected) return span('✗ broker away', theme.bad);
  const missing = cluster?.nodes.filter(({unreachable_since: since}) => since) ?? [];
  if (missing.length === 0) return span('● live', theme.good);
  return span(`! ${missing.length === 1 ? missing[0]?.name : count(missing.length, 'node')} away`, theme.warning);
}

function fleetFacts(theme: Theme): Span[] {
  const {agents, node, conflicts, incidents, usageToday} = fleetStore.getState();
  const kept = [...agents.values()].filter(({state}) => state !== 'discarded');
  const inNeed = kept.filter(needsYou).length;
  const isOutdated = node && whyOutdated({version: node.daemon.version, id: node.daemon.build}, surroundings.build);
  return [
    span(count(kept.length, 'agent')),
    ...(usageToday?.tokens
      ? [
          span(`${tokensText(usageToday.tokens)} tokens today`),
          span(usageToday.known_cost_usd || usageToday.cost_usd !== null ? costText(usageToday) : 'cost unknown'),
        ]
      : []),
    ...incidents.map(({provider}) => span(`${provider} limited`, theme.warning)),
    ...(conflicts.length > 0 ? [span(count(conflicts.length, 'conflict'), theme.warning)] : []),
    ...(inNeed > 0 ? [span(`${inNeed} ${inNeed === 1 ? 'needs' : 'need'} you`, theme.warning)] : []),
    ...(isOutdated ? [span('the daemon is outdated', theme.warning)] : []),
    ...(node?.config_error ? [span('config.yaml has errors', theme.bad)] : []),
  ];
}

import {checkoutText} from '../../daemon-client/checkout-text.ts';
import {lastHeard} from '../../daemon-client/node-text.ts';
import type {Agent} from '../../daemon-client/records/agent.ts';
import {age, oneLine} from '../../daemon-client/text.ts';
import {stateLook} from '../../hooks/agents/groups.ts';
import {selectionStore, shownAgent} from '../../hooks/agents/selection.ts';
import {tabsOf} from '../../hooks/agents/tabs.ts';
import {shownFork, shownForkStore} from '../../hooks/pane/shown-fork.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {BLANK, fit, span, toRow, type Row} from '../../hooks/screen/cells.ts';
import type {Span} from '../../hooks/screen/style.ts';
import type {Theme} from '../../hooks/screen/themes.ts';
import {clockStore} from '../../hooks/stores/clock.ts';
import {fleetStore} from '../../hooks/stores/fleet.ts';
import {themeStore} from '../../hooks/stores/theme.ts';
import {uiStore} from '../../hooks/stores/ui.ts';
import {connection} from '../frame/header.ts';
import {bar, titleBar} from '../kit/bar.ts';
import {flagsRow, hasFlags} from './flags.ts';

const WATCHED = [fleetStore, selectionStore, uiStore, clockStore, shownForkStore];
const MODE_HINTS: Record<string, string> = {
  pane: 'typing · ctrl+q leaves',
  review: 'reviewing',
  lineage: 'browsing',
  reader: 'scrollback · esc leaves',
};

export const detailTitle = titleBar(WATCHED, (theme) => {
  const {tab, focus} = uiStore.getState();
  const hint = MODE_HINTS[focus];
  const agent = shownAgent();
  return {
    name: toRow(span(agent ? paneName(agent) : '', theme.strong)),
    tabs: tabsOf(agent).map(({id, title}) => ({
      row: toRow(
        span(' '),
        span(title, id === tab ? {...theme.accent, bold: true, underline: true} : theme.muted),
        span(' '),
      ),
      onClick: () => uiStore.setState({tab: id, focus: 'list'}),
    })),
    aside: hint === undefined ? undefined : toRow(span(hint, theme.accent)),
    isFocused: hint !== undefined,
  };
});

/** The state and its reason, then the most pressing of the agent's warning, note and goal, and its flags on the rule. */
export const statusLines: Source = {
  watches: [...WATCHED, themeStore],
  paint({width, height}) {
    const [agent, theme] = [shownAgent(), themeStore.getState()];
    if (!agent) return {rows: []};
    if (height === 1) return {rows: [fit(onlyLine(agent, theme), width)]};

    const unusual = agent.checkout_type === 'clone' ? '' : `${checkoutText(agent)} · `;
    const last = remark(agent, theme);
    const facts = ` ${agent.project}, from ${agent.base} · ${unusual}`;
    const target = span(last.text ? facts : facts.replace(/ · $/, ''), theme.muted);
    const flags =
      hasFlags(agent) || agent.friends.length > 0 ? [BLANK, ...flagsRow(agent, theme, {inFull: true}), BLANK] : [];
    const rule = toRow(span('┄'.repeat(Math.max(0, width - flags.length)), theme.border));
    const rows = [[...kindRow(agent, theme), ...stateRow(agent, theme)], toRow(target, last), [...flags, ...rule]];
    return {rows: rows.map((row) => fit(row, width))};
  },
};

/** The one line above a pane that fills the screen. */
export const attachedStatus = bar(WATCHED, (width, theme) => {
  const agent = shownAgent();
  const away = fleetStore.getState().awaySince === undefined ? [] : [connection(theme), span(' ')];
  const hint = uiStore.getState().focus === 'reader' ? MODE_HINTS.reader : 'ctrl+q leaves';
  const right = toRow(span(' '), ...away, span(` ${hint} `, {...theme.accent, inverse: true}));
  const left = agent
    ? [...toRow(span(` ${paneName(agent)} `, {...theme.accent, inverse: true}), span(' ')), ...stateRow(agent, theme)]
    : [];
  return [{row: fit(left, width - right.length)}, {row: right}];
});

function paneName(agent: Agent): string {
  const fork = uiStore.getState().tab === 'pane' && shownFork(agent);
  return fork ? `${agent.name} · fork ${fork.number} (${fork.type})` : agent.name;
}

/** A warning takes the place of what the list also shows, and flags take that of the agent's kind. */
function onlyLine(agent: Agent, theme: Theme): Row {
  if (agent.warnings.length > 0) return toRow(span(' '), remark(agent, theme));
  const start = hasFlags(agent)
    ? [BLANK, ...flagsRow(agent, theme), ...toRow(span(' · ', theme.muted))]
    : kindRow(agent, theme);
  return [...start, ...stateRow(agent, theme)];
}

function kindRow(agent: Agent, theme: Theme): Row {
  const {type, model, profile, persistent, host, borrowed, role, driven, sandboxed, compute, imported} = agent;
  const origin = compute ? `${compute.provider} machine` : imported && 'imported';
  const place = borrowed ? `borrowed from ${host}` : host === 'herdr' && 'Herdr';
  const part = role ? `${driven ? 'driven ' : ''}role ${role}` : profile;
  const words = [type, model, part, persistent && 'persistent', sandboxed && 'sandboxed', place, origin].filter(
    Boolean,
  );
  return toRow(span(` ${words.join(' · ')} · `, theme.muted));
}

function stateRow(agent: Agent, theme: Theme): Row {
  const {word, tone} = stateLook(agent);
  const old = lastHeard(agent, Date.now());
  if (old) return toRow(span(old, theme.warning));
  return toRow(span(`${word} ${age(agent.state_since, Date.now())}`, theme[tone]), span(`: ${oneLine(agent.reason)}`));
}

function remark({warnings, note, goal, state}: Agent, theme: Theme): Span {
  const [warning] = warnings;
  const more = warnings.length > 1 ? ` (${warnings.length - 1} more in Logs)` : '';
  if (warning) return span(`! ${oneLine(warning)}${more}`, theme.warning);
  // A question is already the reason.
  return note && state !== 'waiting' ? span(note) : span(oneLine(goal.slice(0, 500)), theme.muted);
}

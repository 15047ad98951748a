import {pointTitle, recordText} from '../../daemon-client/lineage-text.ts';
import type {DecisionPoint} from '../../daemon-client/records/decision-point.ts';
import {age, count} from '../../daemon-client/text.ts';
import {costText, type Cost} from '../../daemon-client/usage-text.ts';
import {stateLook} from '../../hooks/agents/groups.ts';
import {shownAgent} from '../../hooks/agents/selection.ts';
import type {Member} from '../../hooks/lineage/family.ts';
import {shownFamily, shownTimeline} from '../../hooks/lineage/outline.ts';
import {fit, span, toRow, type Row} from '../../hooks/screen/cells.ts';
import type {Theme} from '../../hooks/screen/themes.ts';
import {agentById} from '../../hooks/stores/fleet.ts';
import {fitColumns, tableRow, type Column} from '../kit/table.ts';

/** A line of the Lineage tab. Those of one stop share its key. Only the lines on the screen are drawn. */
export interface Line {
  key?: string;
  draw: (width: number, theme: Theme) => Row;
}

const NO_POINTS = 'Nothing yet. Each turn, commit and capture will be here.';
const GLYPHS: Record<DecisionPoint['kind'], string> = {turn: '●', commit: '○', capture: '◆', checkpoint: '·'};

const muted = (text: string, theme: Theme) => toRow(span(text, theme.muted));
/** The column has no heading, so even an unknown cost has its sign. */
const shortCost = (cost: Cost) => costText(cost).replace('unknown', 'cost ?');
const nameOf = (id: string) => agentById(id)?.name ?? id;

const MEMBER_COLUMNS: Column<Member>[] = [
  {title: 'name', width: 20, grow: 1, cell: nameCell},
  {title: 'type', width: 14, dispensable: 2, cell: ({agent}, theme) => muted(agent.type, theme)},
  {
    title: 'state',
    width: 10,
    cell: ({agent}, theme) => toRow(span(stateLook(agent).word, theme[stateLook(agent).tone])),
  },
  {
    title: 'cost',
    width: 8,
    align: 'right',
    dispensable: 1,
    cell: ({agent}) => toRow(span(agent.usage ? shortCost(agent.usage) : '')),
  },
  {
    title: 'rolled up',
    width: 15,
    align: 'right',
    dispensable: 3,
    cell: ({rolledUp}, theme) => muted(rolledUp ? `${shortCost(rolledUp)} in all` : '', theme),
  },
];

const POINT_COLUMNS: Column<DecisionPoint>[] = [
  {
    title: 'point',
    width: 16,
    cell: (point, theme) => toRow(span(`${GLYPHS[point.kind]} `, theme.accent), span(pointTitle(point))),
  },
  {title: 'summary', width: 16, grow: 1, cell: summaryCell},
  {title: 'changes', width: 12, align: 'right', dispensable: 1, cell: changesCell},
  {title: 'age', width: 4, align: 'right', dispensable: 2, cell: ({at}, theme) => muted(age(at, Date.now()), theme)},
];

/** The tree of the shown agent's relatives, and then its timeline. */
export function outlineLines(): Line[] {
  const [family, timeline] = [shownFamily(), shownTimeline()];
  const points = timeline?.points ?? [];
  const remark = timeline ? (timeline.problem ?? NO_POINTS) : 'Loading…';
  return [
    heading('FAMILY', count(family.length, 'agent')),
    ...family.flatMap(memberLines),
    heading('TIMELINE', `of ${shownAgent()?.name}, newest first`),
    ...points.map((point) => tableLine(point.id, POINT_COLUMNS, point)),
    ...(points.length === 0 ? [{draw: (_: number, theme: Theme) => muted(remark, theme)}] : []),
  ];
}

function heading(title: string, aside: string): Line {
  return {draw: (_, theme) => toRow(span(title, theme.strong), span(` ${aside}`, theme.muted))};
}

function tableLine<Item>(key: string, columns: readonly Column<Item>[], item: Item): Line {
  return {key, draw: (width, theme) => tableRow(fitColumns(columns, width), item, theme)};
}

/** Beneath an agent are how it came to be, and the latest thing that happened to it alone. */
function memberLines(member: Member): Line[] {
  const {agent, origin, trunk} = member;
  const latest = agent.lineage.findLast((record) => record.from_agent_id === record.to_agent_id);
  const reasons = [origin, latest].flatMap((record) => (record ? recordText(record, agent.id, nameOf) : []));
  return [
    tableLine(agent.id, MEMBER_COLUMNS, member),
    ...reasons.map((text): Line => ({
      key: agent.id,
      draw: (_, theme) => toRow(span(trunk, theme.border), span(text, theme.muted)),
    })),
  ];
}

function nameCell({agent, branch}: Member, theme: Theme): Row {
  const {glyph, tone} = stateLook(agent);
  const style = agent.id === shownAgent()?.id ? {...theme.strong, underline: true} : undefined;
  return toRow(span(branch, theme.border), span(`${glyph} `, theme[tone]), span(agent.name, style));
}

function summaryCell({id, agent_id: agentId, summary}: DecisionPoint, theme: Theme): Row {
  const heirs = shownFamily().filter(
    ({origin}) => origin?.from_agent_id === agentId && origin.decision_point_id === id,
  );
  const names = heirs.map(({agent}) => agent.name).join(', ');
  return toRow(span(names && `→ ${names}${summary && ' · '}`, theme.accent), span(summary));
}

function changesCell({changes}: DecisionPoint, theme: Theme): Row {
  if (!changes?.files) return [];
  return [
    ...toRow(span(`+${changes.added}`, theme.good)),
    ...fit(toRow(span(`-${changes.removed}`, theme.bad)), 6, 'right'),
  ];
}

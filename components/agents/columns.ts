import type {Agent} from '../../daemon-client/records/agent.ts';
import {age} from '../../daemon-client/text.ts';
import {contextText, costText, tokensText} from '../../daemon-client/usage-text.ts';
import {rolledUpCost} from '../../hooks/agents/children.ts';
import {stateLook} from '../../hooks/agents/groups.ts';
import {positionOf, type SortColumn} from '../../hooks/agents/listing.ts';
import {selectionStore} from '../../hooks/agents/selection.ts';
import {span, toRow} from '../../hooks/screen/cells.ts';
import type {Column} from '../kit/table.ts';
import {hasDelegationFlags} from './delegation-flags.ts';
import {flagsRow, hasFlags} from './flags.ts';

export type AgentColumn = Column<Agent> & {sort?: SortColumn};

/** One of the lines that an agent takes in a list. */
export interface Part {
  columns: AgentColumn[];
  /** Without it, every agent has the line. */
  isFor?: (agent: Agent) => boolean;
}

const GOAL_CHARACTERS = 250;
/** The tree's lines before a child's name, and before the lines beneath it. */
const BRANCHES = {middle: {name: '├ ', beneath: '│ '}, last: {name: '└ ', beneath: '  '}};

const glyph: AgentColumn = {
  title: '',
  width: 1,
  cell(agent, theme) {
    const look = stateLook(agent);
    return toRow(span(look.glyph, theme[look.tone]));
  },
};

const name: AgentColumn = {
  title: 'NAME',
  sort: 'name',
  width: 12,
  grow: 1,
  keepsEnd: true,
  cell(agent, theme) {
    const isMarked = selectionStore.getState().marks.has(agent.id);
    const flag = agent.warnings.length > 0 ? [span(' !', theme.warning)] : [];
    const {branch, folded} = positionOf(agent) ?? {};
    return toRow(
      span(branch ? BRANCHES[branch].name : '', theme.muted),
      span(folded ? `▸${folded} ` : '', theme.accent),
      isMarked ? span(`*${agent.name}`, theme.found) : span(agent.name),
      ...flag,
      span(agent.muted ? ' muted' : '', theme.muted),
    );
  },
};

const state: AgentColumn = {
  title: 'STATE',
  sort: 'state',
  width: 10,
  cell(agent, theme) {
    const look = stateLook(agent);
    return toRow(span(look.word, theme[look.tone]));
  },
};

const ageOf = (key: 'created_at' | 'state_since'): AgentColumn => ({
  title: 'AGE',
  sort: 'age',
  width: 4,
  align: 'right',
  cell: (agent, theme) => toRow(span(age(agent[key], Date.now()), theme.muted)),
});

const short = (amount: number) => (amount < 1000 ? String(amount) : `${Math.round(amount / 1000)}k`);

const diff: AgentColumn = {
  title: 'DIFF',
  sort: 'diff',
  width: 9,
  align: 'right',
  cell: ({changes}, theme) =>
    changes?.files
      ? toRow(span(`+${short(changes.added)} `, theme.good), span(`-${short(changes.removed)}`, theme.bad))
      : [],
};

function figure(title: string, width: number, textOf: (agent: Agent) => string | null): AgentColumn {
  return {title, width, align: 'right', cell: (agent) => toRow(span(textOf(agent) ?? ''))};
}

function fullId(agents: readonly Agent[]): AgentColumn {
  const width = agents.reduce((widest, agent) => Math.max(widest, agent.full_id.length), 2);
  return {
    title: 'ID',
    sort: 'id',
    width,
    dispensable: 1,
    cell: (agent, theme) => toRow(span(agent.full_id, theme.muted)),
  };
}

const flags: AgentColumn = {title: 'LANDING', sort: 'landing', width: 8, grow: 2, cell: flagsRow};

/** The column takes no room until an agent has something to show in it. */
function flagsIfAny(agents: readonly Agent[]): AgentColumn[] {
  const title = agents.some(hasDelegationFlags) ? 'PROGRESS' : flags.title;
  return agents.some(hasFlags) ? [{...flags, title, width: 28, squeezed: 15}] : [];
}

/** On a line beneath a child's name, the tree goes on. */
function inTree(column: AgentColumn): AgentColumn {
  return {
    ...column,
    cell(agent, theme) {
      const branch = positionOf(agent)?.branch;
      return [...toRow(span(branch ? BRANCHES[branch].beneath : '', theme.muted)), ...column.cell(agent, theme)];
    },
  };
}

function costOf(agent: Agent): string | null {
  const cost = rolledUpCost(agent);
  return cost ? costText(cost) : null;
}

/** Beside the detail, an agent has two lines, and a third for its flags. */
export function sideLines(agents: readonly Agent[]): Part[] {
  const indent = {...glyph, cell: () => []};
  const id = fullId(agents);
  const width = id.width + (agents.some((agent) => positionOf(agent)?.branch) ? BRANCHES.last.beneath.length : 0);
  return [
    {columns: [glyph, name, state, diff]},
    {columns: [indent, inTree({...id, width, dispensable: 0, grow: 1}), {...ageOf('state_since'), dispensable: 1}]},
    {columns: [indent, inTree(flags)], isFor: hasFlags},
  ];
}

export function stackedColumns(agents: readonly Agent[]): AgentColumn[] {
  return [glyph, name, state, ageOf('state_since'), diff, ...flagsIfAny(agents), fullId(agents)];
}

export function tableColumns(agents: readonly Agent[]): AgentColumn[] {
  const landing = flagsIfAny(agents);
  // On a narrow screen, these make way so that both the ID and the flags fit.
  const figures = [ageOf('created_at'), diff].map((column) => ({...column, dispensable: landing.length > 0 ? 2 : 0}));
  return [
    glyph,
    fullId(agents),
    name,
    state,
    {title: 'TYPE', sort: 'type', width: 7, dispensable: 3, cell: (agent) => toRow(span(agent.type))},
    {
      title: 'GOAL',
      sort: 'goal',
      width: 16,
      grow: 4,
      dispensable: 4,
      cell: (agent) => toRow(span(agent.goal.slice(0, GOAL_CHARACTERS))),
    },
    {title: 'NODE', sort: 'node', width: 10, dispensable: 5, cell: (agent) => toRow(span(agent.node))},
    ...figures,
    ...landing,
    {...figure('TOKENS', 7, ({usage}) => usage && tokensText(usage.tokens)), sort: 'tokens', dispensable: 7},
    {...figure('CONTEXT', 8, ({context}) => context && contextText(context)), sort: 'context', dispensable: 6},
    {...figure('COST', 8, costOf), sort: 'cost', dispensable: 3},
    {...figure('BEAT', 5, ({heartbeat}) => (heartbeat ? 'on' : null)), sort: 'heartbeat', dispensable: 6},
  ];
}

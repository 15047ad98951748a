import type {Role} from '../../daemon-client/records/role.ts';
import type {Stand} from '../../daemon-client/records/stand.ts';
import {groupOf, groups, stateLook} from '../../hooks/agents/groups.ts';
import {asLine} from '../../hooks/board/look.ts';
import {boardStore} from '../../hooks/board/store.ts';
import {valueOf} from '../../hooks/input/text-field.ts';
import type {Source} from '../../hooks/screen/area.ts';
import {fit, span, toRow, type Row} from '../../hooks/screen/cells.ts';
import type {Theme} from '../../hooks/screen/themes.ts';
import {filterStore} from '../../hooks/stores/filter.ts';
import {agentById, fleetStore} from '../../hooks/stores/fleet.ts';
import {themeStore} from '../../hooks/stores/theme.ts';

const MOST_PROBLEMS = 2;
const STAND_LOOKS = {
  free: ['○', 'muted'],
  preparing: ['◌', 'accent'],
  ready: ['●', 'good'],
  down: ['✗', 'bad'],
} as const;

function problems(): string[] {
  const {board, failure, roles, stand} = boardStore.getState();
  if (!board) return [];
  const ofRoles = roles.flatMap(({name, problem}) => (problem ? `${name} cannot run: ${problem}` : []));
  return [...new Set([...(failure ? [failure] : []), ...ofRoles, ...board.problems, ...(stand?.problems ?? [])])];
}

export function teamLineCount(): number {
  return (boardStore.getState().stand ? 2 : 1) + Math.min(MOST_PROBLEMS, problems().length);
}

/** The project, the filter and the roles, then the stand, and then what is wrong with the board. */
export const teamLines: Source = {
  watches: [boardStore, fleetStore, filterStore, themeStore],
  paint({width}) {
    const [{board, project, roles, stand}, theme] = [boardStore.getState(), themeStore.getState()];
    const filter = valueOf(filterStore.getState().board);
    const start = toRow(
      span(` ${board?.project ?? project ?? ''}`, theme.strong),
      span(filter && ` /${filter}`, theme.warning),
    );
    const [wordy, terse] = [true, false].map((isWordy) => roles.flatMap((role) => roleRow(role, isWordy, theme)));
    const team = wordy && start.length + wordy.length <= width ? wordy : (terse ?? []);

    const all = problems();
    const warnings = all.slice(0, MOST_PROBLEMS).map((problem, index) => {
      const more = index === MOST_PROBLEMS - 1 && all.length > MOST_PROBLEMS;
      return toRow(
        span(` ! ${more ? `(and ${all.length - MOST_PROBLEMS} more) ` : ''}${asLine(problem)}`, theme.warning),
      );
    });
    return {
      rows: [[...start, ...team], ...(stand ? [standRow(stand, theme)] : []), ...warnings].map((row) =>
        fit(row, width),
      ),
    };
  },
};

/** A role that can run looks as the most pressing of its agents does. */
function roleLook({workers, lifecycle, problem}: Role): ReturnType<typeof stateLook> {
  if (problem) return {glyph: '✗', word: 'cannot run', tone: 'bad'};
  const [agent] = workers
    .flatMap(({agent_id: id}) => agentById(id) ?? [])
    .sort((one, other) => groups.indexOf(groupOf(one)) - groups.indexOf(groupOf(other)));
  const unstarted = lifecycle === 'driven' ? {glyph: '○', word: 'dormant'} : {glyph: '·', word: 'not launched'};
  return agent ? stateLook(agent) : {...unstarted, tone: 'muted'};
}

function roleRow(role: Role, isWordy: boolean, theme: Theme): Row {
  const {name, unread} = role;
  const {glyph, word, tone} = roleLook(role);
  return toRow(
    span(`${isWordy ? '   ' : '  '}${glyph} `, theme[tone]),
    span(name),
    span(isWordy ? ` ${word}` : '', theme[tone]),
    span(unread > 0 ? (isWordy ? `, ${unread} unread` : ` (${unread})`) : '', theme.accent),
  );
}

function standRow({state, reason, port, lease, queue, last}: Stand, theme: Theme): Row {
  const [glyph, tone] = STAND_LOOKS[state];
  const facts = [
    reason,
    lease ? `${lease.holder} has it for ${lease.bead}` : last && `last ${last.bead}: ${last.result ?? last.status}`,
    queue.length > 0 && `next ${queue.map(({bead}) => bead).join(', ')}`,
    port && `port ${port}`,
  ].flatMap((fact) => (fact ? ` · ${asLine(fact)}` : []));
  return toRow(span(' stand '), span(`${glyph} ${state}`, theme[tone]), span(facts.join(''), theme.muted));
}

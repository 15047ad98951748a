import {Chalk, type ForegroundColorName} from 'chalk';
import type {Output} from '../../../daemon-client/catalog/index.ts';
import type {FeedEvent} from '../../../daemon-client/records/feed.ts';
import type {Letter, Role, ToolReport, Turn} from '../../../daemon-client/records/role.ts';
import {hasEnded} from '../../../daemon-client/states.ts';
import {age, clockTime, count, oneLine} from '../../../daemon-client/text.ts';
import {withMarker} from './beads.ts';
import type {Printers} from './result.ts';
import {facts, indented, table} from './table.ts';

const TURN_COLORS: Record<string, ForegroundColorName> = {
  pending: 'gray',
  started: 'cyan',
  done: 'green',
  interrupted: 'magenta',
  retry: 'yellow',
  escalated: 'red',
  refused: 'red',
};

export const rolePrinters: Printers = {
  'role.list': roleTable,
  'role.send': ({id, role, marker}) => withMarker(`Message ${id} is in the inbox of ${role}`, marker),
  'role.inbox': (letters) => letters.map(letter).join('\n\n') || 'No messages.',
  'role.why': why,
  'role.turns': turnTable,
  'role.log': turnLog,
  'driven-log': (events) => events.map(turnLine).join('\n'),
  'agent.tools': (tools) => (tools.length === 0 ? 'No driven role uses a tool.' : toolLines(tools)),
};

export function turnLine({at, kind, text}: FeedEvent): string {
  const event = kind.replace(/^turn\./, '');
  const {isTTY} = process.stdout;
  const chalk = new Chalk({level: isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb' ? 1 : 0});
  return `${clockTime(at)} ${chalk[TURN_COLORS[event] ?? 'reset'](oneLine(event).padEnd(11))} ${oneLine(text)}`;
}

/** What `agent status` adds for a role's own agent. */
export function roleFacts(role: Role | undefined) {
  if (!role) return {};
  const workers = role.workers.map(({name, bead, state, reason, pid, session_id: session}) => {
    const particulars = [bead, pid !== null && `pid ${pid}`, session && `session ${session}`].filter(Boolean);
    return `${name} is ${state}: ${oneLine(reason)}${particulars.length > 0 ? `\n  ${particulars.join(', ')}` : ''}`;
  });
  return {
    lifecycle: [role.lifecycle, role.tool, `up to ${count(role.max_workers, 'worker')}`].filter(Boolean).join(', '),
    queues: role.queues.join(', '),
    'role state': `${role.reason}; ${role.ready} ready, ${role.unread} unread`,
    'last heard': role.heartbeat_at ? `${age(role.heartbeat_at, Date.now())} ago` : 'never',
    workers: workers.join('\n'),
  };
}

function roleTable(roles: readonly Role[]): string {
  if (roles.length === 0) return 'No roles. `caco team init` writes a team of them.';
  const now = Date.now();
  const rows = roles.map((role) => [
    role.name,
    role.lifecycle,
    role.tool ?? '',
    role.queues.join(','),
    `${role.workers.filter(({state}) => state !== 'dormant' && !hasEnded(state)).length}/${role.max_workers}`,
    String(role.ready),
    String(role.unread),
    role.heartbeat_at ? age(role.heartbeat_at, now) : '',
    role.reason,
  ]);
  return table([['ROLE', 'LIFECYCLE', 'TOOL', 'QUEUES', 'BUSY', 'READY', 'UNREAD', 'HEARD', 'REASON'], ...rows]);
}

function letter({id, created_at: at, from, role, body, read_at: readAt}: Letter): string {
  return `${clockTime(at)} message ${id} from ${oneLine(from)} to ${role}${readAt ? ', read' : ''}\n${indented(body)}`;
}

function why({role, passed, problem}: Output<'role.why'>): string {
  const verdict = problem
    ? `✗ ${problem.text}\n${problem.guidance.replace(/^/gm, '  ')}`
    : `Nothing keeps ${role} from its work.`;
  return [...passed.map((text) => `✓ ${text}`), verdict].join('\n');
}

function timeTaken({started_at: start, ended_at: end}: Turn): string {
  return age(start, end ? Date.parse(end) : Date.now());
}

function turnTable(turns: readonly Turn[]): string {
  if (turns.length === 0) return 'No turns yet.';
  const rows = turns.map((turn) => [
    turn.id,
    clockTime(turn.started_at),
    timeTaken(turn),
    turn.bead ?? '',
    turn.status,
    [turn.cause, turn.detail].filter(Boolean).join(': '),
  ]);
  return table([['TURN', 'STARTED', 'TOOK', 'BEAD', 'STATUS', 'CAUSE'], ...rows]);
}

function turnLog(turn: Output<'role.log'>): string {
  const heading = facts({
    turn: turn.id,
    role: `${turn.role}, with ${turn.tool}`,
    bead: turn.bead,
    cause: turn.cause,
    started: `${clockTime(turn.started_at)}, for ${timeTaken(turn)}`,
    status: [turn.status, turn.detail].filter(Boolean).join(': '),
  });
  // The conversation begins with the prompt, unless the turn ended before it was given.
  return `${heading}\n\n${turn.text.trimEnd() || `Prompt:\n${indented(turn.prompt)}`}`;
}

function toolLines(tools: readonly ToolReport[]): string {
  const entries = tools.map(({tool, roles, path, version, problem, fix}): [string, string] => {
    // A missing tool is a fault only when a role needs it.
    const glyph = problem ? (roles.length > 0 ? '✗' : '-') : '✓';
    const found = [version, path].filter(Boolean).join(', ');
    const lines = [found, problem, fix && `fix: ${fix}`, roles.length > 0 && `used by ${roles.join(', ')}`];
    return [`${glyph} ${tool}`, lines.filter(Boolean).join('\n') || 'ready'];
  });
  return facts(Object.fromEntries(entries));
}

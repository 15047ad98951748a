import {hasWork} from '../../../../daemon-client/checkout-text.ts';
import type {Agent} from '../../../../daemon-client/records/agent.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import type {FleetView, SeenAgent} from './fleet-view.ts';
import type {Quote} from './quoting.ts';

const KIB = 1024;
const LONGEST_LIST = 10;

/** Chosen fields of the fleet, one JSON object a line, in under 58 KiB. No terminal output, log or file is among them. */
export function fleetText(view: FleetView, quote: Quote): string {
  const section = <Row>(title: string, kib: number, rows: readonly Row[], fields: (row: Row) => object) =>
    sectionText(title, kib * KIB, rows, (row) => line(fields(row), quote));
  const listed = view.agents.filter(({state, pruned}) => state !== 'discarded' && !pruned);

  return [
    section('nodes', 1, [view.node], (name) => ({name, agents: listed.length})),
    section('projects', 3, view.projects, ({name, trusted, max_agents}) => ({name, trusted, max_agents})),
    section('agents, most in need first', 20, listed.toReversed().sort(byNeed), agentFields),
    section('open choices, oldest first', 8, view.choices, (choice) => {
      const {id, agent_id, kind, question, options, takes_text, created_at} = choice;
      return {id, agent_id, kind, question, options, takes_text, created_at};
    }),
    section('landings', 4, view.landings, ({id, agent_id, target, mode, status, reason, cause, files, updated_at}) => {
      return {id, agent_id, target, mode, status, reason, cause, files, updated_at};
    }),
    section('conflicts', 3, view.conflicts, ({agents, target, files}) => ({agents, target, files})),
    section('beads, latest change first', 6, view.beads, (bead) => {
      const {id, project, title, status, queue, priority, labels, assignee, holder_id, reason, updated_at} = bead;
      return {id, project, title, status, queue, priority, labels, assignee, holder_id, reason, updated_at};
    }),
    section('messages, newest first', 4, view.messages, ({agent_id, from, kind, status, body, created_at}) => {
      return {to: agent_id, from, kind, status, body, created_at};
    }),
    section('feed, newest first', 8, view.feed, ({at, kind, agent_id, text}) => ({at, kind, agent_id, text})),
  ].join('\n\n');
}

function agentFields(agent: SeenAgent): object {
  const {id, name, project, node, type, goal, state, reason, state_since, activity, diagnosis, note, muted} = agent;
  return {
    ...{id, name, project, node, type, goal, state, reason, state_since, activity, diagnosis, note, muted},
    ...{target: agent.base, unlanded: agent.changes, unfinished_in_git: agent.unfinished, persistent: agent.persistent},
    blocker: agent.blocker,
  };
}

function byNeed(one: Agent, other: Agent): number {
  return rankOf(one) - rankOf(other);
}

function rankOf(agent: Agent): number {
  if (agent.choices > 0 || agent.state === 'failed') return 0;
  if (agent.diagnosis !== 'healthy' || agent.state === 'stale' || agent.conflicts.length > 0) return 1;
  if (hasWork(agent)) return 2;
  return hasEnded(agent.state) ? 4 : 3;
}

/** Every text is quoted, whichever field it is in. A `<` is escaped, so that none can close the data. */
function line(fields: object, quote: Quote): string {
  const shorten = (_key: string, value: unknown): unknown => {
    if (typeof value === 'string') return quote(value);
    if (!Array.isArray(value) || value.length <= LONGEST_LIST) return value ?? undefined;
    return [...(value as unknown[]).slice(0, LONGEST_LIST), `and ${value.length - LONGEST_LIST} more`];
  };
  return JSON.stringify(fields, shorten).replaceAll('<', '\\u003c');
}

function sectionText<Row>(title: string, maxBytes: number, rows: readonly Row[], write: (row: Row) => string): string {
  const lines: string[] = [];
  let bytes = 0;
  for (const row of rows) {
    const text = write(row);
    bytes += Buffer.byteLength(text) + 1;
    if (bytes > maxBytes) break;
    lines.push(text);
  }
  const extent = lines.length < rows.length ? `${lines.length} of ${rows.length}` : rows.length;
  return [`# ${title} (${extent})`, ...lines].join('\n');
}

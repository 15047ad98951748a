import {hash} from 'node:crypto';
import {isDeepStrictEqual} from 'node:util';
import {noteKinds} from '../../../../daemon-client/records/bead.ts';
import type {BeadTable} from '../beads/bead-table.ts';
import {withLabels} from '../beads/editor.ts';
import {labelsOf, type BeadEventRow, type BeadRow} from '../beads/rows.ts';
import {beyond, isBlocking, listIn, meaningOf, originOf, type Issue, type Origin} from './issue.ts';

const HANDLING: readonly BeadEventRow['kind'][] = ['created', 'claimed', 'released', 'moved', 'closed'];

/** Whether its status is Caco's own doing, and not an import's. */
export function isHandledHere(history: readonly BeadEventRow[]): boolean {
  return history.some(({kind}) => HANDLING.includes(kind));
}

export function notesIn(history: readonly BeadEventRow[]): BeadEventRow[] {
  return history.filter(({kind}) => (noteKinds as readonly string[]).includes(kind));
}

/** A bead as the Beads tracker would write it: the issue that it came as, under what has changed in Caco since. */
export function exportBead(beads: BeadTable, bead: BeadRow): Issue {
  const {id, title, description, priority, created_at, updated_at, closed_at} = bead;
  const origin = originOf(bead) ?? {issue: {id, title, issue_type: 'task'}, links: []};
  const was = meaningOf(origin.issue);
  const history = beads.historyOf(bead.key);
  const comments = beyond(was.remarks, notesIn(history)).map((note) => commentOf(bead, note));
  const dependencies = dependenciesOf(beads, bead, origin);

  const changes = {
    ...(title !== was.title && {title}),
    ...(description !== was.description && {description}),
    ...(priority !== was.priority && {priority}),
    ...(bead.labels !== withLabels([], was.labels, []) && {labels: labelsOf(bead)}),
    ...(isHandledHere(history) && standingOf(bead)),
    ...(dependencies && {dependencies}),
    ...(comments.length > 0 && {comments: [...listIn(origin.issue, 'comments'), ...comments]}),
  };
  const issue: Issue = {...origin.issue, ...changes, ...(Object.keys(changes).length > 0 && {updated_at})};
  const required = {status: bead.status, priority, created_at, updated_at, closed_at: closed_at ?? undefined};
  for (const [key, value] of Object.entries(required)) issue[key] ??= value;
  return Object.fromEntries(Object.entries(issue).filter(([, value]) => value !== undefined));
}

function standingOf({status, queue, assignee, closed_at, outcome, landed_commit: commit}: BeadRow): Issue {
  return {
    ...{status, assignee: assignee ?? undefined, closed_at: closed_at ?? undefined, close_reason: outcome ?? undefined},
    caco: {queue, ...(commit && {commit})},
  };
}

/** Nothing, if they are as they were imported. */
function dependenciesOf(beads: BeadTable, bead: BeadRow, {issue, links}: Origin): Issue[] | undefined {
  const present = new Set(beads.dependenciesOf(bead.key).map(({id}) => id));
  if (isDeepStrictEqual(present, new Set(links))) return undefined;

  const lower = (id: unknown) => String(id).toLowerCase();
  const removed = new Set(links.filter((id) => !present.has(id)).map(lower));
  const kept = listIn(issue, 'dependencies').filter(
    (old) => !isBlocking(old.type) || !removed.has(lower(old.depends_on_id)),
  );
  const listed = new Set(kept.filter(({type}) => isBlocking(type)).map((old) => lower(old.depends_on_id)));
  const added = [...present].filter((id) => !listed.has(lower(id)));
  return [
    ...kept,
    ...added.map((id) => ({issue_id: bead.id, depends_on_id: id, type: 'blocks', created_at: bead.created_at})),
  ];
}

function commentOf(
  {id: issueId}: BeadRow,
  {seq, at, kind, actor, text, result, commit_id: commit}: BeadEventRow,
): Issue {
  // Beads wants an ID that no other comment has, in 36 characters at most.
  const id = hash('sha256', `${issueId} ${seq} ${at}`).slice(0, 32);
  const caco = {kind, ...(result && {result}), ...(commit && {commit})};
  return {id, issue_id: issueId, author: actor, text, created_at: at, ...(kind !== 'note' && {caco})};
}

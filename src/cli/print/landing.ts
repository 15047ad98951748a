import type {Output} from '../../../daemon-client/catalog/index.ts';
import type {Conflict, Landing} from '../../../daemon-client/records/landing.ts';
import type {Checkpoint, ReviewComment} from '../../../daemon-client/records/review.ts';
import {age, clockTime, count, oneLine} from '../../../daemon-client/text.ts';
import type {Printers} from './result.ts';
import {facts, table} from './table.ts';

export const landingPrinters: Printers = {
  'agent.complete': outcome,
  'agent.reintegrate': outcome,
  'landing.approve': outcome,
  'landing.cancel': outcome,
  'landing.retry': outcome,
  'landing.move': outcome,
  'landing.plan': plan,
  'landing.list': landingTable,
  'landing.log': ({text}) => text.trimEnd() || 'No check has run for this landing.',
  'agent.conflicts': conflictTable,
  'agent.checkpoints': checkpointTable,
  'review.seen': ({seen, unseen}) =>
    [
      `${seen.length} of ${count(seen.length + unseen.length, 'file')} seen`,
      ...unseen.map((path) => `  not yet: ${oneLine(path)}`),
    ].join('\n'),
  'review.comment': (comment) => `${commentText(comment)}\n\`caco review send\` sends the comments that wait.`,
  'review.list': (comments) => comments.map(commentText).join('\n\n') || 'No comment waits.',
  'review.remove': ({id}) => `Comment ${id} is deleted`,
  'review.send': ({id, agent_name: name}) => `The review is queued for ${name}, as message ${id}`,
};

/** How a landing stands, to follow its agent's name. */
export function standing({status, reason, position, pull_request: pullRequest}: Landing): string {
  if (status === 'landed' || status === 'recorded') return reason;
  if (status === 'pr_open') return `${reason} (checks: ${pullRequest?.checks}, review: ${pullRequest?.review})`;
  if (status === 'queued')
    return `is number ${position} in the queue, ${reason.startsWith('waiting') ? '' : 'for '}${reason}`;
  if (status === 'awaiting_approval') return `waits for the operator's approval, for ${reason}`;
  if (status === 'checking' || status === 'publishing') return `is landing: ${reason}`;
  return status === 'skipped' ? `landed nothing: ${reason}` : `did not land: ${reason}`;
}

export function outcome(landing: Landing): string {
  const {agent_name: name, position} = landing;
  return `${name} ${standing(landing)}${position === null ? '' : '\n`caco landing list` follows it.'}`;
}

function plan({
  mode,
  target,
  changes,
  uncommitted,
  checks,
  needs_trust: needsTrust,
  warnings,
}: Output<'landing.plan'>): string {
  return facts({
    mode,
    target,
    changes: `${count(changes.files, 'file')}, +${changes.added} -${changes.removed}`,
    uncommitted: uncommitted.map(oneLine).join('\n'),
    checks: checks.map(({name, command}) => `${name}: ${command}`).join('\n') || 'none',
    warning: warnings.join('\n'),
    trust: needsTrust ? "The repository's own check needs `caco project trust` first." : null,
  });
}

function landingTable(landings: readonly Landing[]): string {
  if (landings.length === 0) return 'No landings. `caco agent complete AGENT` starts one.';
  const now = Date.now();
  const rows = landings.map((landing) => {
    const {id, position, agent_name: name, project, target, status, updated_at: since, reason} = landing;
    const detail = status === 'pr_open' ? standing(landing) : reason;
    return [id, String(position ?? ''), name, `${project}:${target}`, status, age(since, now), detail];
  });
  return table([['ID', 'PLACE', 'AGENT', 'TARGET', 'STATUS', 'AGE', 'REASON'], ...rows]);
}

function conflictTable(conflicts: readonly Conflict[]): string {
  if (conflicts.length === 0) return 'No conflicts.';
  const rows = conflicts.map(({names: [name = '', other], target, files}) => [
    name,
    other ?? `branch ${target}`,
    files.join(', '),
  ]);
  return table([['AGENT', 'CONFLICTS WITH', 'FILES'], ...rows]);
}

function checkpointTable(checkpoints: readonly Checkpoint[]): string {
  if (checkpoints.length === 0) return 'No checkpoints yet. Each turn ends with one.';
  const rows = checkpoints.map(({turn, reason, commit, changes, at}) => [
    clockTime(at),
    turn === null ? reason : `turn ${turn}`,
    commit.slice(0, 12),
    changes?.files ? `${count(changes.files, 'file')}, +${changes.added} -${changes.removed}` : '',
  ]);
  return table([['TIME', 'AFTER', 'COMMIT', 'CHANGED'], ...rows]);
}

function commentText({id, path, line, side, quote, body}: ReviewComment): string {
  return `${id}  ${oneLine(path)}:${line}${side === 'old' ? ' (removed)' : ''}\n  > ${quote}\n${body.trim().replace(/^/gm, '  ')}`;
}

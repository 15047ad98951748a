import type {Output} from '../../../daemon-client/catalog/index.ts';
import type {Bead, BeadDetail, BeadEvent} from '../../../daemon-client/records/bead.ts';
import {age, clockTime, oneLine} from '../../../daemon-client/text.ts';
import type {Printers} from './result.ts';
import {facts, indented, table, warningLines} from './table.ts';

export const beadPrinters: Printers = {
  'bd.create': standing,
  'bd.update': standing,
  'bd.release': standing,
  'bd.list': (beads) => beadTable(beads) ?? "No beads. Write one down with `caco bd create --title 'TEXT'`.",
  'bd.ready': (beads) => beadTable(beads) ?? 'No bead is ready. `caco bd list` says what each waits for.',
  'bd.show': details,
  'bd.claim': claimed,
  'bd.assign': claimed,
  'bd.move': marked,
  'bd.close': marked,
  'bd.note': ({id, marker}) => withMarker(`The note is in the history of ${id}`, marker),
  'bd.status': status,
};

/** An agent ends its reply with the last line that it was shown. */
export function withMarker(text: string, marker: string | null): string {
  return marker ? `${text}\n${marker}` : text;
}

function standing({id, queue, reason}: Bead): string {
  return `${id} is in ${queue}: ${oneLine(reason)}`;
}

function marked(bead: Output<'bd.move'>): string {
  return withMarker(standing(bead), bead.marker);
}

function claimed(bead: Output<'bd.claim'>): string {
  return withMarker(`${standing(bead)} (fence ${bead.fence})`, bead.marker);
}

function beadTable(beads: readonly Bead[]): string | undefined {
  if (beads.length === 0) return undefined;
  const rows = beads.map(({id, priority, queue, reason, title, labels}) => [
    id,
    `P${priority}`,
    queue,
    shortened(reason),
    labels.length > 0 ? `${title}  [${labels.join(', ')}]` : title,
  ]);
  return table([['ID', 'PRI', 'QUEUE', 'STATE', 'TITLE'], ...rows]);
}

/** One long reason for closing would push every title off the screen. */
function shortened(text: string, most = 40): string {
  const letters = [...oneLine(text.slice(0, 4 * most))];
  return letters.length > most ? `${letters.slice(0, most - 1).join('')}…` : letters.join('');
}

function details(bead: BeadDetail): string {
  const now = Date.now();
  const dependencies = bead.dependencies.map((id) => (bead.blocked_by.includes(id) ? id : `${id} (closed)`));
  const summary = facts({
    id: bead.id,
    title: bead.title,
    project: bead.project,
    queue: bead.queue,
    status: `${bead.status}: ${bead.reason}`,
    priority: `P${bead.priority}`,
    labels: bead.labels.join(', '),
    holder: bead.assignee && `${bead.assignee}, fence ${bead.fence}`,
    'depends on': dependencies.join(', '),
    blocks: bead.dependents.join(', '),
    work: bead.agent_id && `in the checkout of agent ${bead.agent_id}; see \`caco agent status ${bead.agent_id}\``,
    commit: bead.head,
    'landed as': bead.commit,
    created: `${age(bead.created_at, now)} ago`,
    updated: `${age(bead.updated_at, now)} ago`,
    moves: bead.moves.map(({to, needs}) => (needs.length > 0 ? `${to}, with ${needs.join(', ')}` : to)).join('\n'),
  });
  const history = ['History:', ...bead.history.map(historyEntry)].join('\n');
  return [summary, ...(bead.description.trim() ? [indented(bead.description)] : []), history].join('\n\n');
}

function historyEntry({at, kind, actor, text, result, commit, on_stand: onStand}: BeadEvent): string {
  const day = new Date(at).toLocaleDateString('sv');
  const what = [kind, result, commit && `of ${commit.slice(0, 8)}`, onStand && 'on the stand'].filter(Boolean);
  const heading = `  ${day} ${clockTime(at)} ${oneLine(actor)}: ${what.join(' ')}`;
  if (text.trim().includes('\n')) return `${heading}\n${indented(text)}`;
  return text.trim() ? `${heading}: ${text.trim()}` : heading;
}

function status({project, queues, problems, ...counts}: Output<'bd.status'>): string {
  const {open, in_progress: inProgress, closed, ready, blocked} = counts;
  const rows = queues.map(({name, count, kind, owners}) => [name, String(count), kind, owners.join(', ')]);
  return [
    `${project}: ${open} open, ${inProgress} in progress, ${closed} closed; ${ready} ready, ${blocked} blocked`,
    table([['QUEUE', 'BEADS', 'KIND', 'OWNERS'], ...rows]),
    ...warningLines(problems),
  ].join('\n');
}

import {basename} from 'node:path';
import type {Output, ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {isRefusal, Refusal} from '../../../../daemon-client/errors.ts';
import {count} from '../../../../daemon-client/text.ts';
import type {BoardRules} from '../../../platform/config/board-rules.ts';
import type {Feed} from '../../../platform/store/feed.ts';
import type {Store} from '../../../platform/store/store.ts';
import type {BeadTable} from '../beads/bead-table.ts';
import {cycleRefusal, type Dependencies} from '../beads/dependencies.ts';
import type {BeadRow} from '../beads/rows.ts';
import {firstQueueIn} from '../rulebook.ts';
import {findCycle} from './cycles.ts';
import {readIssues} from './formats/index.ts';
import {lower, matchEntries, type Match} from './matching.ts';
import {Writer} from './writer.ts';

export interface ImportNeeds {
  store: Store;
  feed: Feed;
  beads: BeadTable;
  dependencies: Dependencies;
}

type Order = ParsedInput<'bd.import'>;

const EDGES = `SELECT own.id, other.id AS needs FROM beads AS own JOIN bead_dependencies ON bead = own.key
  JOIN beads AS other ON other.key = needs WHERE own.project = ?`;
const MISCOUNTED = `SELECT * FROM (SELECT key, blockers AS stored, (SELECT count(*) FROM bead_dependencies
  JOIN beads AS other ON other.key = needs WHERE bead = own.key AND other.status != 'closed') AS blockers
  FROM beads AS own WHERE project = ?) WHERE blockers != stored`;

const UNDO = new Error('A dry run does everything, and then takes it back');

/** Everything or nothing, in one transaction. */
export function importBeads(needs: ImportNeeds, project: string, rules: BoardRules, order: Order): Output<'bd.import'> {
  const {feed, beads} = needs;
  const {queue, file = '-', dry_run: isDryRun = false} = order;
  // Refused even if the file has no new bead.
  firstQueueIn(rules, queue);

  const from = file === '-' ? 'standard input' : basename(file);
  try {
    const {format, entries, skipped} = readIssues(order.text, file, order.format);
    const present = beads.where('project = ?', project);
    const matches = matchEntries(entries, present);
    const writer = new Writer({...needs, project, rules, queue, from});
    const created = matches.filter(({bead}) => !bead);
    let updated = 0;

    undoingIf(isDryRun, beads, () => {
      updated = write(writer, matches, present);
      refuseCycle(needs, project, matches);
      for (const {key, blockers} of needs.store.all<BeadRow>(MISCOUNTED, project))
        writer.setBlockers(beads.get(key), blockers);
      const news = `${count(created.length, 'bead')} imported from ${from}${updated > 0 ? `, and ${updated} updated` : ''}`;
      if (created.length + updated > 0) feed.append('bead.imported', news, {project});
    });
    return {
      ...{project, format, dry_run: isDryRun, created: created.length, updated, skipped},
      unchanged: matches.length - created.length - updated,
      renamed: created.flatMap(({writtenId, id}) => (writtenId && writtenId !== id ? {from: writtenId, to: id} : [])),
      warnings: matches.length + skipped === 0 ? [`${from} holds no issues`] : warningsAbout(created, present),
    };
  } catch (error) {
    if (!isRefusal(error, 'import_invalid') && !isRefusal(error, 'bead_cycle')) throw error;
    throw Refusal.from({...error.body, message: `${from}, ${error.message}`.replace(', the text:', '')});
  }
}

function undoingIf(isDryRun: boolean, beads: BeadTable, work: () => void): void {
  try {
    beads.together(() => {
      work();
      if (isDryRun) throw UNDO;
    });
  } catch (error) {
    if (error !== UNDO) throw error;
  }
}

/** Returns how many beads were updated. */
function write(writer: Writer, matches: readonly Match[], present: readonly BeadRow[]): number {
  const rows = new Map(present.map((bead) => [bead.id, bead]));
  const coming = matches.filter(({bead}) => !bead).map(({id, meaning}) => ({id, status: meaning.status}));
  const known = new Map([...present, ...coming].map((bead) => [lower(bead.id), bead]));

  const written = matches.flatMap((match) => {
    const needed = [...new Set(match.meaning.needs.flatMap((id) => known.get(lower(id)) ?? []))];
    const links = needed.map(({id}) => id);
    if (match.bead) {
      const origin = writer.update(match, match.bead, links);
      return origin ? {bead: match.bead, links, before: origin.links} : [];
    }
    const bead = writer.create(match, links, needed.filter(({status}) => status !== 'closed').length);
    rows.set(bead.id, bead);
    return {bead, links, before: []};
  });

  const only = (some: string[], others: string[]) => {
    const excluded = new Set(others);
    return some.flatMap((id) => (excluded.has(id) ? [] : (rows.get(id) ?? [])));
  };
  for (const {bead, links, before} of written) writer.link(bead, only(links, before), only(before, links));
  return written.length - coming.length;
}

function refuseCycle({store}: ImportNeeds, project: string, matches: readonly Match[]): void {
  const edges = new Map<string, string[]>();
  for (const {id, needs} of store.all<{id: string; needs: string}>(EDGES, project)) {
    if (!edges.has(id)) edges.set(id, []);
    edges.get(id)?.push(needs);
  }
  const cycle = findCycle(edges);
  if (!cycle) return;
  const members = new Set(cycle);
  const {body} = cycleRefusal(cycle);
  throw Refusal.from({
    ...body,
    message: `${matches.findLast(({id}) => members.has(id))?.place}: ${body.message}`,
    guidance: 'Nothing was imported. Take one of these dependencies out, in the file or on the board.',
  });
}

function warningsAbout(created: readonly Match[], present: readonly BeadRow[]): string[] {
  const ids = new Set([...present, ...created].map(({id}) => lower(id)));
  const strange = created.filter(({meaning}) => meaning.status === undefined);
  const statuses = [...new Set(strange.map(({meaning}) => meaning.writtenStatus))].slice(0, 10).join(', ');
  const lost = created.flatMap(({place, meaning}) =>
    meaning.needs.flatMap((id) => (ids.has(lower(id)) ? [] : `${id}, in ${place}`)),
  );
  return [
    strange.length > 0 && `Open here, for want of the status ${statuses}: ${count(strange.length, 'bead')}`,
    lost.length > 0 && `Dependencies on beads that are not here block nothing: ${lost.length}, such as ${lost[0]}`,
  ].filter((warning) => typeof warning === 'string');
}

import type {BeadRow} from '../beads/rows.ts';
import {beadsSource} from './formats/beads.ts';
import {idFrom} from './formats/fingerprints.ts';
import {badInput, listIn, meaningOf, originOf, type Entry, type Issue, type Meaning} from './issue.ts';

/** Beads has kept times both to the nanosecond and to the second. */
const SAME_MOMENT_MS = 1000;

export interface Match extends Entry {
  /** Its ID on this board. `issue` and `meaning` are in this board's IDs too. */
  id: string;
  writtenId: string | undefined;
  meaning: Meaning;
  /** The bead that it already is. */
  bead: BeadRow | undefined;
  /** It is this board's own export of a bead that came from elsewhere, or from nowhere. */
  isOwnCopy: boolean;
}

/** IDs are compared without regard to letter case. */
export const lower = (id: string) => id.toLowerCase();

/** Finds the bead that each entry already is, or else an ID and a source that no other bead has. */
export function matchEntries(entries: readonly Entry[], beads: readonly BeadRow[]): Match[] {
  const byId = new Map(beads.map((bead) => [lower(bead.id), bead]));
  const bySource = new Map(beads.map((bead) => [bead.source, bead]));
  const taken = new Set<BeadRow>();
  const sources = new Set(bySource.keys());
  const read = entries.map((entry) => ({...entry, meaning: meaningOf(entry.issue, entry.place)}));
  refuseRepeats(read);

  /** Two trackers may use one ID, so the second's source gets a number. */
  function find({sourceAsTwin, meaning, ...entry}: (typeof read)[number]) {
    const source = sourceAsTwin && bySource.has(sourceAsTwin) ? sourceAsTwin : entry.source;
    const kin: BeadRow[] = [];
    for (let next = bySource.get(source); next; next = bySource.get(`${source} ${kin.length + 1}`)) kin.push(next);
    const namesake = byId.get(lower(meaning.id ?? ''));
    const isExported = namesake && source.startsWith('beads:') && namesake.created_at === meaning.created_at;
    const bead = isExported ? namesake : kin.find((each) => !taken.has(each) && isSameIssue(each, meaning));
    if (!bead || taken.has(bead)) return {bead: undefined, isOwnCopy: false};
    taken.add(bead);
    return {bead, isOwnCopy: !kin.includes(bead)};
  }

  const found = read.map((entry) => ({...entry, ...find(entry), writtenId: entry.meaning.id}));
  const ids = new Set(byId.keys());
  const reserved = new Set(found.map(({writtenId}) => lower(writtenId ?? '')));
  const placed = found.map((entry) => {
    if (entry.bead) return {...entry, id: entry.bead.id};
    const wanted = entry.writtenId ?? idFrom(entry.source.replace('words:', ''));
    const isFree = (id: string) => !ids.has(lower(id)) && (id === entry.writtenId || !reserved.has(lower(id)));
    const id = firstFree(wanted, (number) => `${wanted.slice(0, 120)}-${number}`, isFree);
    const source = firstFree(
      entry.source,
      (number) => `${entry.source} ${number}`,
      (each) => !sources.has(each),
    );
    ids.add(lower(id));
    sources.add(source);
    return {...entry, id, source};
  });

  const inFile = new Map(
    placed.map(({writtenId, id}, index) => [lower(writtenId ?? entries[index]?.source ?? ''), id]),
  );
  const localId = (id: string) => inFile.get(lower(id)) ?? bySource.get(beadsSource(id))?.id ?? id;
  return placed.map((match) => ({
    ...match,
    issue: inLocalIds(match.issue, match.id, localId),
    meaning: {...match.meaning, id: match.id, needs: match.meaning.needs.map(localId)},
  }));
}

function firstFree(wanted: string, numbered: (number: number) => string, isFree: (name: string) => boolean): string {
  let name = wanted;
  for (let number = 2; !isFree(name); number += 1) name = numbered(number);
  return name;
}

/** Of two with one ID. What neither of them tells cannot set them apart. */
function isSameIssue(bead: BeadRow, incoming: Meaning): boolean {
  const known = meaningOf(originOf(bead)?.issue ?? {title: bead.title});
  if (bead.source?.startsWith('github:') && known.external_ref && incoming.external_ref) {
    return lower(known.external_ref) === lower(incoming.external_ref);
  }
  if (!known.created_at || !incoming.created_at) return true;
  return Math.abs(Date.parse(known.created_at) - Date.parse(incoming.created_at)) <= SAME_MOMENT_MS;
}

function refuseRepeats(entries: readonly (Entry & {meaning: Meaning})[]): void {
  const places = new Map<string, string>();
  for (const {source, place, meaning} of entries) {
    const first = places.get(source);
    if (first) throw badInput(place, `has the ID ${meaning.id}, as ${first} does`);
    places.set(source, place);
  }
}

function inLocalIds(issue: Issue, id: string, localId: (id: string) => string): Issue {
  const translated = (record: Issue, key: string) => {
    const written = record[key];
    const isId = typeof written === 'string' || typeof written === 'number';
    return isId && {[key]: localId(String(written).trim())};
  };
  const list = (key: 'dependencies' | 'comments') =>
    Array.isArray(issue[key]) && {
      [key]: listIn(issue, key).map((item) => ({
        ...item,
        ...translated(item, 'issue_id'),
        ...translated(item, 'depends_on_id'),
      })),
    };
  return {...issue, id, ...translated(issue, 'parent'), ...list('dependencies'), ...list('comments')};
}

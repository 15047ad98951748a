import {badInput, issueSchema, parseAt, type Entry, type Issue} from '../issue.ts';
import {fingerprinter} from './fingerprints.ts';
import {isObject, respelled, type Placed} from './json-records.ts';

const KEYS = [...Object.keys(issueSchema.shape), '_type'];
const INNER_KEYS = {
  dependencies: ['issue_id', 'depends_on_id', 'type'],
  comments: ['issue_id', 'author', 'text', 'created_at'],
};
const identitySchema = issueSchema.pick({id: true, title: true});

/** The JSONL of the Beads tracker. Like Beads, it passes over tombstones. */
export function readBeads(records: readonly Placed[]): {entries: Entry[]; skipped: number} {
  const fingerprint = fingerprinter();
  const entries = records.flatMap(({place, record}): Entry[] => {
    const issue = tidied(record);
    if (says(issue.status, 'tombstone') || says(issue._type, 'memory')) return [];
    if (!('title' in issue)) throw badInput(place, 'has no title');
    const {id, title} = parseAt(place, identitySchema, issue);
    return [{place, issue, source: id ? beadsSource(id) : `words:${fingerprint(title)}`}];
  });
  return {entries, skipped: records.length - entries.length};
}

export function beadsSource(id: string): string {
  return `beads:${id.toLowerCase()}`;
}

function says(value: unknown, word: string): boolean {
  return typeof value === 'string' && value.trim().toLowerCase() === word;
}

function tidied(record: Issue): Issue {
  const issue = respelled(record, KEYS);
  for (const [key, known] of Object.entries(INNER_KEYS)) {
    const list = issue[key];
    if (Array.isArray(list)) issue[key] = list.map((item: unknown) => (isObject(item) ? respelled(item, known) : item));
  }
  return issue;
}

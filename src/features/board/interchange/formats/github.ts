import * as z from 'zod';
import {badInput, parseAt, type Entry} from '../issue.ts';
import {respelled, type Placed} from './json-records.ts';

const FIELDS = 'number,title,body,state,labels,url,comments,createdAt,updatedAt,closedAt';
/** As Go prints a time: `2024-02-01 10:00:00 +0000 UTC`. */
const GO_TIME = /^(\d{4}-\d\d-\d\d) ([\d:.]+) ([+-]\d\d)(\d\d) \S+$/;

const person = z.object({login: z.string()});
const githubSchema = z.object({
  number: z.union([z.int(), z.string().regex(/^#?\d+$/, 'must be a whole number')], 'must be a whole number').nullish(),
  // In its table, gh makes one space of any run of them.
  title: z.string().transform((title) => title.replace(/\s+/g, ' ')),
  body: z.string().nullish(),
  state: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(['open', 'closed'], 'must be OPEN or CLOSED'))
    .nullish(),
  closed: z.boolean().nullish(),
  url: z.string().nullish(),
  labels: z.array(z.union([z.string(), z.object({name: z.string()}).transform(({name}) => name)])).nullish(),
  comments: z.array(z.object({author: person.nullish(), body: z.string(), createdAt: z.string().nullish()})).nullish(),
  createdAt: z.string().nullish(),
  updatedAt: z.string().nullish(),
  closedAt: z.string().nullish(),
});
const KEYS = Object.keys(githubSchema.shape);

/** What `gh issue list --json` prints. It lists the newest first, and the oldest should be worked on first. */
export function readGitHub(records: readonly Placed[]): Entry[] {
  const numbered = records.map(({place, record}) => entryOf(place, respelled(record, KEYS)));
  return numbered.sort((one, other) => one.number - other.number);
}

/** What `gh issue list` prints into a pipe: number, state, title, labels and time, between tabs. */
export function readGitHubTable(text: string): Placed[] {
  return text.split('\n').flatMap((line, index) => {
    const place = `line ${index + 1}`;
    if (!line.trim()) return [];
    const [number = '', state, title, labels, time, ...more] = line.split('\t').map((cell) => cell.trim());
    if (!/^#?\d+$/.test(number) || title === undefined || more.some(Boolean)) {
      const guidance = `Import what \`gh issue list\` prints into a pipe or a file, best with \`--json ${FIELDS}\`.`;
      throw badInput(place, 'is not a number, a state, a title, labels and a time, between tabs', guidance);
    }
    const updatedAt = time?.replace(GO_TIME, '$1T$2$3:$4') || undefined;
    return {place, record: {number, state, title, labels: labels?.split(/,\s*/).filter(Boolean), updatedAt}};
  });
}

export function looksLikeGitHub({record}: Placed): boolean {
  const has = (...keys: string[]) => Object.keys(record).some((key) => keys.includes(key.toLowerCase()));
  return has('number', 'url', 'body', 'state') && !has('status', 'priority', 'description', 'issue_type');
}

function entryOf(place: string, record: Placed['record']): Entry & {number: number} {
  const given = parseAt(place, githubSchema, record);
  const number = Number(/\d+$/.exec(String(given.number ?? given.url))?.[0]);
  if (!Number.isSafeInteger(number)) throw badInput(place, 'has no number', `Ask gh for \`--json ${FIELDS}\`.`);

  const rest = Object.entries(record).filter(([key]) => !KEYS.includes(key));
  const isClosed = given.state ? given.state === 'closed' : given.closed;
  const fields = {
    ...{id: `gh-${number}`, title: given.title, description: given.body?.replaceAll('\r\n', '\n')},
    status: typeof isClosed === 'boolean' ? (isClosed ? 'closed' : 'open') : undefined,
    ...{labels: given.labels, external_ref: given.url},
    comments: given.comments?.map(({author, body, createdAt}) => ({
      ...{author: author?.login || 'ghost', text: body.replaceAll('\r\n', '\n')},
      ...(createdAt && {created_at: createdAt}),
    })),
    ...{created_at: given.createdAt, updated_at: given.updatedAt, closed_at: isClosed ? given.closedAt : undefined},
    metadata: rest.length > 0 ? {github: Object.fromEntries(rest)} : undefined,
  };
  const issue = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined && value !== null));
  return {place, source: `github:${number}`, issue, isPartial: true, number};
}

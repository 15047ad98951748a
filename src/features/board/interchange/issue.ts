import * as z from 'zod';
import * as bead from '../../../../daemon-client/catalog/bead-inputs.ts';
import {Refusal} from '../../../../daemon-client/errors.ts';
import type {BeadRow} from '../beads/rows.ts';

/** A record in the shape of the Beads tracker, with every field that it came with. Each format is turned into these. */
export type Issue = Record<string, unknown>;

/** One issue of a file. */
export interface Entry {
  /** Such as `line 12`. */
  place: string;
  /** What a later import knows it by. */
  source: string;
  /** What it was known by, if another had the same words at an earlier import. */
  sourceAsTwin?: string | undefined;
  issue: Issue;
  /** A field that it lacks was not asked for, and may well have a value. */
  isPartial?: boolean;
}

/** What the `extra` column holds: the issue as it was last imported, and the dependencies that were made of it. */
export interface Origin {
  issue: Issue;
  links: string[];
}

/** The types that Beads counts as hard blockers. */
const BLOCKING_TYPES = ['blocks', 'conditional-blocks', 'waits-for'];
const SECTIONS = {design: 'Design', acceptance_criteria: 'Acceptance criteria', notes: 'Notes'} as const;
export const IMPORTER = 'import';

const optional = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((given) => (given === null || given === '' ? undefined : given), schema.optional());
const word = () => z.string().trim().toLowerCase();
/** The store cannot hold NUL or half a surrogate pair, and what it holds must compare equal. */
const text = () => z.string().transform((given) => given.replace(/\0|\p{Cs}/gu, '\ufffd'));
const id = () => z.preprocess((given) => (typeof given === 'number' ? String(given) : given), z.string().trim().min(1));

const instant = () =>
  z
    .string()
    .transform((given) =>
      given
        .trim()
        .toUpperCase()
        .replace(' ', 'T')
        .replace(/(:\d\d[.\d]*[+-]\d\d)(\d\d)$/, '$1:$2'),
    )
    .pipe(z.union([z.iso.datetime({offset: true, local: true}), z.iso.date()], 'must be like 2025-01-31T09:00:00Z'))
    .transform((given) => new Date(/T[\d:.]+$/.test(given) ? `${given}Z` : given).toISOString());

const priority = () =>
  z.preprocess((given) => {
    const digit = typeof given === 'string' ? /^\s*p?(\d)\s*$/i.exec(given)?.[1] : undefined;
    return digit === undefined ? given : Number(digit);
  }, bead.priority());

export const issueSchema = z.object({
  id: optional(id().pipe(bead.beadId())),
  title: text()
    .transform((given) => given.replace(/[\r\n]+/g, ' '))
    .pipe(bead.title()),
  description: optional(text().pipe(bead.description())),
  design: optional(text()),
  acceptance_criteria: optional(text()),
  notes: optional(text()),
  status: optional(word()),
  priority: optional(priority()),
  assignee: optional(text().pipe(bead.label())),
  labels: optional(z.array(text().pipe(bead.label())).max(bead.MOST_LABELS, `are more than ${bead.MOST_LABELS}`)),
  dependencies: optional(z.array(z.object({depends_on_id: id(), type: optional(word())}))),
  comments: optional(z.array(z.object({author: optional(text()), text: text(), created_at: optional(instant())}))),
  created_at: optional(instant()),
  updated_at: optional(instant()),
  closed_at: optional(instant()),
  close_reason: optional(text()),
  external_ref: optional(z.string()),
  caco: optional(z.object({queue: optional(word())})),
});

export type Meaning = ReturnType<typeof meaningOf>;

/** What Caco makes of an issue. */
export function meaningOf(issue: Issue, place = 'the store') {
  const fields = parseAt(place, issueSchema, issue);
  const {description = '', priority: urgency = 2, status = 'open', labels = [], dependencies = []} = fields;
  const sections = Object.entries(SECTIONS).flatMap(([key, heading]) => {
    const body = fields[key as keyof typeof SECTIONS];
    return body ? [{actor: IMPORTER, text: `${heading}: ${body}`, at: fields.created_at}] : [];
  });
  const comments = (fields.comments ?? []).map((comment) => ({
    actor: comment.author ?? IMPORTER,
    text: comment.text,
    at: comment.created_at,
  }));
  return {
    ...{...fields, description, priority: urgency, labels},
    writtenStatus: status,
    status: STATUSES.get(status.replace(/[- ]/, '_')),
    needs: dependencies.filter(({type}) => isBlocking(type)).map((dependency) => dependency.depends_on_id),
    remarks: [...sections, ...comments],
  };
}

const STATUSES = new Map<string, BeadRow['status']>([
  ['open', 'open'],
  ['in_progress', 'in_progress'],
  ['hooked', 'in_progress'],
  ['closed', 'closed'],
]);

export function isBlocking(type: unknown): boolean {
  return typeof type !== 'string' || type === '' || BLOCKING_TYPES.includes(type.trim().toLowerCase());
}

export function originOf({extra}: BeadRow): Origin | undefined {
  return extra === null ? undefined : (JSON.parse(extra) as Origin);
}

/** A list that the schema has passed. */
export function listIn(issue: Issue, key: 'dependencies' | 'comments'): Issue[] {
  return Array.isArray(issue[key]) ? (issue[key] as Issue[]) : [];
}

/** Each of `known` accounts for one remark, so the same words said twice are two. */
export function beyond<Remark extends {actor: string; text: string}>(
  known: readonly {actor: string; text: string}[],
  remarks: readonly Remark[],
): Remark[] {
  const keyOf = (remark: (typeof known)[number]) => `${remark.actor}\0${remark.text.replaceAll('\r\n', '\n')}`;
  const left = new Map<string, number>();
  for (const key of known.map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  return remarks.filter((remark) => {
    const amount = left.get(keyOf(remark)) ?? 0;
    left.set(keyOf(remark), amount - 1);
    return amount <= 0;
  });
}

export function parseAt<Value>(place: string, schema: z.ZodType<Value>, given: unknown): Value {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  const [{path, message}] = parsed.error.issues as [z.core.$ZodIssue];
  const why = message.replace(/^Invalid input: expected \w+, received undefined$/, 'is missing');
  throw badInput(place, `${z.core.toDotPath(path)}${/^[a-z]/.test(why) ? '' : ':'} ${why}`);
}

export function badInput(place: string, why: string, guidance = 'Correct it and try again.'): Refusal {
  return new Refusal('import_invalid', `${place}: ${why}`, {guidance: `Nothing was imported. ${guidance}`});
}

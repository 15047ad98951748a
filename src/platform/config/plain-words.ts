import type * as z from 'zod';

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'keys with values',
  record: 'keys with values',
};
const UNITS: Record<string, string> = {string: 'characters', array: 'items'};

/** What is wrong with a value, for a person who writes YAML. Where it gives nothing, zod's own words stand. */
export function inPlainWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is missing';
  if (issue.input === '') return 'is empty';
  const demand = demandOf(issue);
  return demand && `must ${demand}`;
}

function demandOf(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return issue.expected in KINDS ? `be ${KINDS[issue.expected]}, not ${described(issue.input)}` : undefined;
    case 'invalid_value':
      return `be ${new Intl.ListFormat('en-GB', {type: 'disjunction'}).format(issue.values.map(String))}`;
    case 'too_small':
      return bound(issue.origin, `${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`);
    case 'too_big':
      return bound(issue.origin, `${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}`);
    default:
      return undefined;
  }
}

function bound(origin: string, limit: string): string {
  return origin in UNITS ? `have ${limit} ${UNITS[origin]}` : `be ${limit}`;
}

/** Text is not quoted: it may be a secret, and errors go into the feed. */
function described(value: unknown): string {
  if (value === null) return 'empty';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'keys with values';
  return typeof value === 'string' ? 'text' : JSON.stringify(value);
}

import * as z from 'zod';
import {Refusal} from '../errors.ts';
import type {Operation} from './operation.ts';

/** One input of an operation, as flags, query strings, completion and the docs need it. */
export interface Field {
  key: string;
  kind: 'text' | 'number' | 'switch' | 'list' | 'pairs';
  description: string;
  required: boolean;
  /** Filled in by the client, not by its user. */
  supplied: boolean;
  choices?: string[];
  defaultValue?: string | number;
}

const KINDS: Record<string, Field['kind']> = {
  integer: 'number',
  number: 'number',
  boolean: 'switch',
  array: 'list',
  object: 'pairs',
};

export function fieldsOf(operation: Operation): Field[] {
  const {properties = {}, required = []} = z.toJSONSchema(operation.input(), {io: 'input'});
  return Object.entries(properties as Record<string, z.core.JSONSchema.JSONSchema>).map(([key, property]) => ({
    key,
    kind: KINDS[String(property.type)] ?? 'text',
    description: property.description ?? '',
    required: required.includes(key),
    supplied: property.supplied === true,
    choices: property.enum?.map(String),
    defaultValue: typeof property.default === 'object' ? undefined : (property.default as Field['defaultValue']),
  }));
}

/** Reads a value that arrived as text. One that does not fit is left as it is, for the schema to refuse. */
export function valueFromText(field: Field | undefined, text: string): unknown {
  if (field?.kind === 'number' && text.trim() !== '' && !Number.isNaN(Number(text))) return Number(text);
  if (field?.kind === 'switch' && (text === 'true' || text === 'false')) return text === 'true';
  return field?.choices?.find((choice) => choice === text.toLowerCase()) ?? text;
}

export function parseInput(schema: z.ZodObject, input: unknown): Record<string, unknown> {
  const parsed = schema.safeParse(input, {error: inPlainWords});
  if (parsed.success) return parsed.data;

  const problems = parsed.error.issues.map((issue) => {
    const message = issue.code === 'invalid_key' ? (issue.issues[0]?.message ?? issue.message) : issue.message;
    const subject = issue.path.join('.') || 'the input';
    return /^[a-z]/.test(message) ? `${subject} ${message}` : `${subject}: ${message}`;
  });
  throw new Refusal('invalid_request', problems.slice(0, 5).join('; '), {guidance: 'Correct it and try again.'});
}

function inPlainWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is required';
  if (issue.code === 'invalid_type' && issue.expected === 'number') return 'must be a number';
  if (issue.code === 'too_big' && issue.origin === 'array') return `has more than the limit of ${issue.maximum} items`;
  return undefined;
}

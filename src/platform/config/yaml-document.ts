import {readFileSync} from 'node:fs';
import {isAlias, isMap, isScalar, isSeq, Lexer, LineCounter, parseDocument, type Document} from 'yaml';
import * as z from 'zod';
import {lookUp} from '../files/look-up.ts';
import {inPlainWords} from './plain-words.ts';
import {aboutUnknownKey} from './unknown-key.ts';

export const MAX_DOCUMENT_BYTES = 1024 * 1024;
/** The parser keeps every fault that it finds, and a megabyte of them would take gigabytes. */
const MOST_TOKENS = 100_000;
const MOST_FINDINGS = 50;
const BARE_COLOR = /^\w+: +#[\da-f]{6}\b/i;

type KeyPath = readonly PropertyKey[];

/** Errors and warnings each read `file:line: key: what is wrong`. There is a value exactly when there is no error. */
export type Checked<Value> = {warnings: string[]} & ({value: Value; errors: []} | {value: undefined; errors: string[]});

export function refused(...errors: string[]): Checked<never> {
  return {value: undefined, errors, warnings: []};
}

/** Reads a file that a person wrote, and checks it. A missing file gives `undefined`. */
export function checkFile<Value>(file: string, check: (text: string) => Checked<Value>): Checked<Value> | undefined {
  let text: string;
  try {
    const found = lookUp(file);
    if (!found) return undefined;
    if (!found.isFile()) return refused(`${file}: is not a file`);
    if (found.size > MAX_DOCUMENT_BYTES) return refused(`${file}: is larger than the limit of 1 MiB`);
    text = new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    return refused(`${file}: cannot be read: ${(error as Error).message}`);
  }
  return text.includes('\0') ? refused(`${file}:1: is not UTF-8 text; save it as UTF-8`) : check(text);
}

export function checkYaml<Value>(schema: z.ZodType<Value>, text: string, file: string): Checked<Value> {
  if (hasTooManyTokens(text)) return refused(`${file}: has more than the limit of 100,000 words and signs`);
  const source = text.replace(/\r\n?/g, '\n');
  const lineCounter = new LineCounter();
  const document = parseDocument(source, {
    lineCounter,
    prettyErrors: false,
    merge: true,
    logLevel: 'error',
  });
  const at = (offset: number) => `${file}:${lineCounter.linePos(offset).line}`;
  const [syntaxError] = document.errors;
  if (syntaxError) {
    const {line} = lineCounter.linePos(syntaxError.pos[0]);
    const isPasted = source.split('\n')[line - 1]?.includes('\u00a0');
    return refused(`${file}:${line}: ${syntaxError.message}${isPasted ? '; this line has a no-break space' : ''}`);
  }

  const locate = (path: KeyPath, message: string) =>
    [at(offsetOf(document, path)), z.core.toDotPath([...path]), message].filter(Boolean).join(': ');
  const findings: Findings = {unknown: [], repeated: [], empty: []};
  let written: unknown;
  try {
    written = document.toJS();
  } catch (error) {
    return refused(`${at(0)}: ${(error as Error).message}`);
  }

  const parsed = schema.safeParse(tidy(schema, written ?? {}, [], findings), {error: inPlainWords});
  const list = (found: Finding[]) => {
    const lines = found
      .slice(0, MOST_FINDINGS)
      .sort((one, other) => offsetOf(document, one.path) - offsetOf(document, other.path))
      .map(({path, message}) => locate(path, message));
    return found.length > MOST_FINDINGS ? [...lines, `${file}: and ${found.length - MOST_FINDINGS} more`] : lines;
  };
  const warnings = list([
    ...findings.unknown.map((path, index) => ({
      path,
      message: index < MOST_FINDINGS ? aboutUnknownKey(schema, (key) => stem(key) === stem(path.at(-1))) : '',
    })),
    ...findings.empty
      .slice(0, MOST_FINDINGS)
      .filter((path) => BARE_COLOR.test(source.slice(offsetOf(document, path))))
      .map((path) => ({path, message: 'is empty, since # starts a comment; put the colour in quotes'})),
  ]);
  const errors = list([
    ...findings.repeated.map((path) => ({path, message: 'is given twice, in different spellings'})),
    ...(parsed.error?.issues ?? []),
  ]);
  return parsed.success && errors.length === 0
    ? {value: parsed.data, errors: [], warnings}
    : {value: undefined, errors, warnings};
}

function hasTooManyTokens(text: string): boolean {
  const tokens = new Lexer().lex(text);
  for (let count = 0; count <= MOST_TOKENS; count += 1) if (tokens.next().done) return false;
  return true;
}

interface Finding {
  path: KeyPath;
  message: string;
}

interface Findings {
  unknown: KeyPath[];
  repeated: KeyPath[];
  empty: KeyPath[];
}

/** `Max-Agents`, `maxAgents` and `max_agents` are one word. */
export function spelling(word: unknown): string {
  return String(word)
    .toLowerCase()
    .replace(/[-_\s]/g, '');
}

function stem(key: unknown): string {
  return spelling(key).replace(/s$/, '');
}

/** Rewrites keys and choices to the schema's own spelling, and drops keys that were left empty. */
function tidy(schema: z.core.$ZodType, value: unknown, path: KeyPath, findings: Findings): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault) {
    return tidy(schema.unwrap(), value, path, findings);
  }
  // A `z.preprocess` spells out a short form, and changes nothing when it runs again.
  if (schema instanceof z.ZodPipe && schema.in instanceof z.ZodTransform) {
    return tidy(schema.out, schema.in.parse(value), path, findings);
  }
  if (schema instanceof z.ZodEnum) {
    // A mapping may have a key named `toString`, and then cannot be made text.
    const isText = [value].flat().every((part) => typeof part !== 'object');
    return schema.options.find((choice) => isText && spelling(choice) === spelling(value)) ?? value;
  }
  if (schema instanceof z.ZodString && typeof value === 'number') return String(value);
  if (schema instanceof z.ZodNumber && typeof value === 'string' && /^\d+(\.\d{1,2})?$/.test(value))
    return Number(value);
  if (schema instanceof z.ZodArray && Array.isArray(value)) {
    return value.map((item, index) => tidy(schema.element, item, [...path, index], findings));
  }
  if (typeof value !== 'object' || !value || Array.isArray(value)) return value;
  if (schema instanceof z.ZodRecord && [z.ZodObject, z.ZodPipe].some((kind) => schema.valueType instanceof kind)) {
    const entries = Object.entries(value);
    return Object.fromEntries(
      entries.map(([name, inner]) => [name, tidy(schema.valueType, inner, [...path, name], findings)]),
    );
  }
  if (!(schema instanceof z.ZodObject)) return value;

  const fields = Object.entries<z.core.$ZodType>(schema.shape);
  const tidied: Record<string, unknown> = {};
  for (const [written, inner] of Object.entries(value)) {
    const [key, field] = fields.find(([known]) => spelling(known) === spelling(written)) ?? [];
    if (!key || !field) findings.unknown.push([...path, written]);
    else if (key in tidied) findings.repeated.push([...path, key]);
    else if (inner === null) findings.empty.push([...path, key]);
    else tidied[key] = tidy(field, inner, [...path, key], findings);
  }
  return tidied;
}

/** Where the key stands in the text, or else the nearest key above it that was written. */
function offsetOf(document: Document, path: KeyPath): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    if (isSeq(node)) {
      node = node.items[Number(step)];
      if (isMap(node) || isScalar(node)) offset = node.range?.[0] ?? offset;
    } else if (isMap(node)) {
      const pair = node.items.findLast(({key}) => isScalar(key) && spelling(key.value) === spelling(step));
      if (isScalar(pair?.key)) offset = pair.key.range?.[0] ?? offset;
      node = pair?.value;
    }
  }
  return offset;
}

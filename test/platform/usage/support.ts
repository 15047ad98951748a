import {readFileSync} from 'node:fs';
import type {RuntimeType} from '../../../src/platform/runtimes/index.ts';
import {readUsage} from '../../../src/platform/usage/index.ts';
import type {UsageEntry, UsageReading} from '../../../src/platform/usage/usage.ts';

/** An excerpt of a real transcript: two replies, an exit, a resume and a third reply. A fork adds a fourth. */
export function recorded(name: string): string {
  return readFileSync(new URL(`../../fixtures/usage/${name}.jsonl`, import.meta.url), 'utf8');
}

/** The recorded lines that contain this text, each with its line feed. */
export function recordedLines(name: string, containing: string): string[] {
  return recorded(name)
    .split(/^/m)
    .filter((line) => line.includes(containing));
}

/** Reads to the end, on top of an earlier result, and keeps the latest entry of each key as the store does. */
export function readAll(type: RuntimeType, path: string, earlier?: Partial<UsageReading>): UsageReading {
  const entries = new Map<string, UsageEntry>(earlier?.entries?.map((entry) => [entry.key, entry]));
  let reading: Partial<UsageReading> = {...earlier};
  let {context} = reading;
  do {
    reading = readUsage(type, path, reading.cursor ?? null);
    for (const entry of reading.entries ?? []) entries.set(entry.key, entry);
    context = reading.context ?? context;
  } while (reading.hasMore);
  return {entries: [...entries.values()], context, cursor: reading.cursor ?? '', hasMore: false};
}

export function sumOf({entries}: UsageReading, field: 'input' | 'output' | 'cost'): number {
  return entries.reduce((sum, entry) => sum + (entry[field] ?? 0), 0);
}

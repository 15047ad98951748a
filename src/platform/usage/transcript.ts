import * as z from 'zod';
import {parseJson} from '../files/parse-json.ts';
import {fingerprintBefore, readLines, type Position} from './lines.ts';
import type {UsageReader} from './reader.ts';
import type {UsageEntry, UsageReading} from './usage.ts';

const START: Position = {offset: 0, isInGiantLine: false};

const storedCursor = z.object({
  offset: z.int().min(0),
  isInGiantLine: z.boolean(),
  fingerprint: z.string(),
  memory: z.unknown(),
});

export function emptyReading(cursor: string | null): UsageReading {
  return {entries: [], cursor: cursor ?? '', hasMore: false};
}

export function readTranscript<Memory>(reader: UsageReader<Memory>, path: string, cursor: string | null): UsageReading {
  const {position, memory} = resume(reader, path, cursor);
  const found = readLines(path, position);
  if (!found) return emptyReading(cursor);

  let {next, hasMore} = found;
  let context: UsageReading['context'];
  const entries = new Map<string, UsageEntry>();
  for (const {text, end} of found.lines) {
    const findings = reader.read(parseJson(text), memory, end);
    for (const entry of findings.entries ?? []) entries.set(entry.key, entry);
    context = findings.context ?? context;
    if (findings.rereadFrom === undefined) continue;
    next = {offset: findings.rereadFrom, isInGiantLine: false};
    hasMore = true;
    break;
  }
  const fingerprint = fingerprintBefore(path, next.offset);
  return {entries: [...entries.values()], context, cursor: JSON.stringify({...next, fingerprint, memory}), hasMore};
}

/** Starting again when the cursor does not fit the file is safe, since entries replace those with the same key. */
function resume<Memory>(
  reader: UsageReader<Memory>,
  path: string,
  cursor: string | null,
): {position: Position; memory: Memory} {
  const {data: stored} = storedCursor.safeParse(parseJson(cursor ?? ''));
  const {data: memory} = reader.memory.safeParse(stored?.memory);
  const fits = stored && memory && stored.fingerprint === fingerprintBefore(path, stored.offset);
  return fits ? {position: stored, memory} : {position: START, memory: reader.memory.parse({})};
}

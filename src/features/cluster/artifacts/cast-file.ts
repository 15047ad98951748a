import {readFileSync, statSync} from 'node:fs';
import * as z from 'zod';
import {parseJson} from '../../../platform/files/parse-json.ts';
import type {RecordedFrame} from '../../../platform/recording/parts.ts';
import {badBundle} from './bundle.ts';

const MOST_BYTES = 32 * 1024 * 1024;
const LATEST_SECS = 2 ** 32;

const side = () => z.int().min(1).max(1000);
const seconds = () => z.number().min(0).max(LATEST_SECS);

/** Reads an asciicast v2 file. Its last line may be torn, since its worker may have died in the middle of it. */
export function readCast(path: string, name: string): RecordedFrame[] {
  if (statSync(path).size > MOST_BYTES) throw badBundle(`${name} is larger than the limit of 32 MiB for a recording`);
  const [first = '', ...lines] = new TextDecoder().decode(readFileSync(path)).trim().split('\n');
  const header = z
    .object({version: z.literal(2), width: side(), height: side(), timestamp: seconds().nullish()})
    .safeParse(parseJson(first)).data;
  if (!header) throw badBundle(`${name}:1: is not the header of an asciicast v2 file`);

  const eventSchema = z.tuple([seconds(), z.string(), z.string()]);
  const start = header.timestamp ? header.timestamp * 1000 : Date.now();
  let size = {columns: header.width, rows: header.height};
  return lines.flatMap((line, index) => {
    const event = eventSchema.safeParse(parseJson(line)).data;
    if (!event && line.trim() && index < lines.length - 1) throw badBundle(`${name}:${index + 2}: is not an event`);
    const [time = 0, kind, data = ''] = event ?? [];
    const [, columns, rows] = (kind === 'r' && /^(\d{1,3})x(\d{1,3})$/.exec(data)) || [];
    if (rows) size = {columns: Number(columns), rows: Number(rows)};
    return kind === 'o' ? {at: start + time * 1000, ...size, bytes: Buffer.from(data)} : [];
  });
}

import * as z from 'zod';
import type {UsageEntry, UsageReading} from './usage.ts';

export interface Findings {
  entries?: UsageEntry[];
  context?: UsageReading['context'];
  /** The offset of an earlier line to go on from, because this line says more about those since. */
  rereadFrom?: number;
}

/** Knows one CLI's transcript, which has one JSON value a line. */
export interface UsageReader<Memory> {
  /** What is carried from line to line, and in the cursor. Parsing `{}` gives that of a fresh start. */
  memory: z.ZodType<Memory>;
  /** May change the memory. `end` is the offset after the line. */
  read(line: unknown, memory: Memory, end: number): Findings;
}

/** An agent can write its transcript, so nothing in it may be absurd enough to spoil a sum. */
export const tokenCount = z.int().min(0).max(1e12);
export const optionalCount = tokenCount.nullish().transform((count) => count ?? 0);
export const dollars = z.number().min(0).max(1e6);
export const identifier = z.string().regex(/^[^\p{C}]{1,200}$/u);
export const instant = z.iso.datetime({offset: true}).transform((text) => new Date(text).toISOString());

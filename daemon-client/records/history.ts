import * as z from 'zod';
import {agentStates} from '../states.ts';

export const searchSources = ['goal', 'log', 'transcript'] as const;

export const hitRecord = () =>
  z.object({
    agent_id: z.string(),
    agent_name: z.string(),
    project: z.string(),
    state: z.enum(agentStates),
    source: z.enum(searchSources),
    /** In a log, `output` or `start-up`. In a transcript, who spoke. */
    part: z.string().nullable(),
    fork: z.int().nullable(),
    /** Only a transcript knows when. */
    at: z.string().nullable(),
    excerpt: z.string(),
    /** Where the match is in the excerpt, in UTF-16 units. */
    match: z.object({start: z.int(), end: z.int()}),
    before: z.array(z.string()),
    after: z.array(z.string()),
    /** On the last hit of an agent's source, how many earlier ones there are left out. */
    omitted: z.int(),
    /** On the very last hit, whether the search was ended by its limit or its deadline. */
    is_cut: z.boolean(),
  });
export type Hit = z.infer<ReturnType<typeof hitRecord>>;

export const recordingPage = () =>
  z.object({
    source: z.enum(['terminal', 'transcript']),
    /** `at` is in milliseconds since 1970, and `data` is base64. */
    frames: z.array(z.object({at: z.number(), run: z.int(), columns: z.int(), rows: z.int(), data: z.string()})),
    /** On the first page, whether earlier output has been dropped. */
    lacks_start: z.boolean(),
    /** Give it as `after` for the next page. */
    next: z.string().nullable(),
  });
export type RecordingPage = z.infer<ReturnType<typeof recordingPage>>;

/** Where a hit is, in a few words. */
export function placeOf({source, part, fork}: Hit): string {
  const place = source === 'log' && part === 'output' ? 'log' : (part ?? source);
  return fork ? `fork ${fork} ${place}` : place;
}

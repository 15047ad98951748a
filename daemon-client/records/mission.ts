import * as z from 'zod';

/** An orchestrator's run. */
export const missionRecord = () =>
  z.object({
    /** Only the operator takes a run out of `stopped`. */
    status: z.enum(['on', 'off', 'stopped']),
    /** The agent that is its one active worker. */
    worker: z.string().nullable(),
    /** Why it has ended its turn, and when it is woken at the latest. */
    wait: z.object({reason: z.string(), next_wake_at: z.iso.datetime()}).nullable(),
    /** Its latest word of progress. */
    note: z.string().nullable(),
  });
export type Mission = z.infer<ReturnType<typeof missionRecord>>;

/** The files that the operator can edit. `memory` is `memory/index.md`. */
export const missionFiles = ['goal', 'plan', 'memory'] as const;
export type MissionFile = (typeof missionFiles)[number];

/** In bytes. */
export const LONGEST_MISSION_TEXT = 256 * 1024;

/** A file that is missing reads as empty. */
export const missionTextRecord = () =>
  z.object({
    text: z.string(),
    /** Changes whenever the file does. */
    version: z.string(),
    /** The file is too long to be given whole, and so to be edited from this text. */
    truncated: z.boolean(),
  });
export type MissionText = z.infer<ReturnType<typeof missionTextRecord>>;

/** `file` is relative to the mission's folder. */
const listedFiles = () => z.array(z.object({file: z.string(), heading: z.string()}));

export const missionStatusRecord = () =>
  z.object({
    mission: missionRecord().nullable(),
    /** `.pi/agi` in its checkout, or else Caco's copy of that. */
    folder: z.string(),
    goal: missionTextRecord(),
    plan: missionTextRecord(),
    memory: missionTextRecord(),
    notes: listedFiles(),
    memories: listedFiles(),
    /** Its latest words of progress, oldest first. */
    progress: z.array(z.object({at: z.iso.datetime(), text: z.string()})),
  });
export type MissionStatus = z.infer<ReturnType<typeof missionStatusRecord>>;

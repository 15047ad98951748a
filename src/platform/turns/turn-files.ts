import {statSync} from 'node:fs';
import {join} from 'node:path';
import * as z from 'zod';
import {readTail} from '../files/read-file.ts';
import {outputPath} from '../hosts/none/output-file.ts';
import {drivenTools} from './tools.ts';

const LARGEST_BYTES = 4 * 1024 * 1024;

/** What a turn keeps in its run's folder, where any later daemon finds it. */
export function turnFiles(folder: string) {
  return {
    turn: join(folder, 'turn.json'),
    prompt: join(folder, 'prompt.txt'),
    /** In a folder of its own, which a sandbox leaves writable. */
    failure: join(folder, 'outcome', 'failure.json'),
  };
}

const turnSchema = z.object({
  tool: z.enum(drivenTools),
  argv: z.array(z.string()),
  /** The prompt as the tool gets it. */
  input: z.string(),
  /** What a tool takes through its protocol rather than as arguments. */
  settings: z.record(z.string(), z.unknown()).optional(),
});

export type Turn = z.infer<typeof turnSchema>;

const failureSchema = z.object({
  kind: z.enum(['rate_limited', 'auth_failed', 'model_unavailable', 'error']),
  detail: z.string(),
});

export type TurnFailure = z.infer<typeof failureSchema>;

export const savedTurn = (folder: string) => readJson(turnFiles(folder).turn, turnSchema);
export const savedFailure = (folder: string) => readJson(turnFiles(folder).failure, failureSchema);
export const savedPrompt = (folder: string) => readTail(turnFiles(folder).prompt, LARGEST_BYTES) ?? '';

/** When a turn that is under way last printed, in milliseconds since 1970. */
export function turnProgressAt(folder: string): number | undefined {
  const output = statSync(outputPath(folder), {throwIfNoEntry: false});
  return output?.size ? output.mtimeMs : undefined;
}

/** The agent can reach these files, so one that makes no sense reads as none. */
function readJson<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(readTail(path, LARGEST_BYTES) ?? ''));
  } catch {
    return undefined;
  }
}

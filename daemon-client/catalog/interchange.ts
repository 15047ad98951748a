import * as z from 'zod';
import {boardName, projectScope} from './bead-inputs.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

const MAX_IMPORT_BYTES = 32 * 1024 * 1024;

export const importFormats = ['jsonl', 'markdown', 'github'] as const;
export type ImportFormat = (typeof importFormats)[number];

export const interchangeOperations = {
  'bd.import': operation({
    summary: 'Import the JSONL of the Beads tracker, a Markdown checklist, or the output of `gh issue list`',
    details: 'It imports everything or nothing. A repeat adds no bead twice, and undoes nothing that was done in Caco.',
    route: 'POST /board/import',
    callers: 'operator',
    runsOn: 'project_home',
    // Written as JSON, each quote and line break of the text takes two bytes.
    maxBodyBytes: 2 * MAX_IMPORT_BYTES,
    command: {
      positional: ['file'],
      file: {flag: 'file', into: 'text', maxBytes: MAX_IMPORT_BYTES, description: 'the same as FILE'},
    },
    input: () =>
      z.object({
        file: input.path().optional().describe('where the text is from: a file, or standard input for `-`'),
        text: z
          .string({error: 'is required: name a file, or - for standard input'})
          .refine((text) => Buffer.byteLength(text) <= MAX_IMPORT_BYTES, 'is longer than the limit of 32 MiB')
          .describe('what to import, in up to 32 MiB'),
        format: z.enum(importFormats).optional().describe("default: what the file's name or content shows"),
        queue: boardName().optional().describe("where new open beads go; default: the board's `default_queue`"),
        dry_run: input.flag('say what it would do, and change nothing'),
        ...projectScope(),
      }),
    output: () =>
      z.object({
        project: z.string(),
        format: z.enum(importFormats),
        dry_run: z.boolean(),
        created: z.int(),
        updated: z.int(),
        unchanged: z.int(),
        /** Tombstones, and records that are not issues. */
        skipped: z.int(),
        /** The new beads whose ID an unrelated bead had. */
        renamed: z.array(z.object({from: z.string(), to: z.string()})),
        warnings: z.array(z.string()),
      }),
  }),

  'bd.export': operation({
    summary: "Print a project's beads as the JSONL of the Beads tracker",
    route: 'GET /board/export',
    callers: 'anyone',
    runsOn: 'project_home',
    input: () => z.object(projectScope()),
    output: () => z.array(z.record(z.string(), z.unknown())),
  }),
};

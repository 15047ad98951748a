import * as z from 'zod';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

export const gitOperations = {
  'git.clone': operation({
    summary: "Clone a project's remote as Caco does, with its key, identity, settings and remotes",
    details: 'A check that fails is an error, and leaves the clone in place.',
    route: 'POST /clones',
    callers: 'operator',
    runsOn: 'node',
    input: () =>
      z.object({
        project: input
          .projectName()
          .optional()
          .describe("default: the current folder's repository, else the only project"),
        into: input.path().describe('a new or empty folder'),
        branch: input.label().optional().describe("default: the remote's default branch"),
        filter: input.label().optional().describe('a filter for a partial clone, such as blob:none'),
        depth: z.int().min(1).max(1_000_000_000).optional().describe('how many commits of history to take'),
        sparse: z
          .array(input.path())
          .max(1000)
          .default([])
          .describe('a folder to check out, in place of `git.sparse`; may be repeated'),
        check: input.flag('prove the identity, `git ls-remote` and a dry-run push'),
        cwd: input.cwd(),
      }),
    output: () =>
      z.object({
        project: z.string(),
        path: z.string(),
        remote: z.string(),
        branch: z.string(),
        sparse: z.array(z.string()),
        checks: z.array(
          z.object({
            name: z.enum(['identity', 'ls-remote', 'push']),
            status: z.enum(['passed', 'failed', 'skipped']),
            detail: z.string(),
          }),
        ),
      }),
  }),
};

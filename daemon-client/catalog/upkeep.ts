import * as z from 'zod';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

const sized = () => ({id: z.string(), name: z.string(), bytes: z.int()});

export const upkeepOperations = {
  'agent.rebase': operation({
    summary: "Rebase an agent's branch onto its target branch",
    details: 'Conflicts are left in the checkout. Resolve them there, then give `--continue`.',
    route: 'POST /agents/:agent/rebase',
    callers: 'self',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: () =>
      z.object({
        ...input.agentSelector(),
        continue: input.flag('take the resolved files, and go on with the rebase'),
        abort: input.flag('put the branch back as it was before the rebase'),
      }),
    output: () =>
      z.object({
        status: z.enum(['rebased', 'up_to_date', 'conflict', 'aborted']),
        target: z.string(),
        head: z.string(),
        files: z.array(z.string()),
        /** What was put right on the way, such as a stale lock. */
        repairs: z.array(z.string()),
      }),
  }),

  'prune.run': operation({
    summary: 'Delete the checkouts of ended agents whose work has landed',
    route: 'POST /prune',
    callers: 'operator',
    runsOn: 'node',
    destructive: true,
    input: () =>
      z.object({
        dry_run: input.flag('say what would go, and delete nothing'),
        project: input.projectName().optional().describe('only this project'),
      }),
    output: () =>
      z.object({
        removed: z.array(z.string()),
        kept: z.array(z.object({...sized(), reason: z.string()})),
        /** One for each of `removed`. */
        sizes: z.array(z.object(sized())),
        freed_bytes: z.int(),
        dry_run: z.boolean(),
      }),
  }),
};

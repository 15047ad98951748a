import * as z from 'zod';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

const sized = () => ({id: z.string(), name: z.string(), bytes: z.int()});

const hookEvent = () =>
  z.object({
    event: z.enum(['checkout_updated', 'tag_pushed']),
    branch: z.string(),
    commit_sha: z.string(),
    tag: z.string().nullable(),
  });
export type HookEvent = z.infer<ReturnType<typeof hookEvent>>;

export const upkeepOperations = {
  'agent.rebase': operation({
    summary: "Rebase an agent's branch onto its target branch",
    details:
      'Only commits that have not landed are moved, and a checkpoint is kept first. Conflicts are left in the ' +
      'checkout. Resolve them there, then give `--continue`.',
    route: 'POST /agents/:agent/rebase',
    callers: 'self',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: () =>
      z.object({
        ...input.agentSelector(),
        friend: input.friend(),
        commit: input.flag('first commit the work that is not committed'),
        continue: input.flag('take the resolved files, and go on with the rebase'),
        abort: input.flag('put the branch back as it was before the rebase'),
      }),
    output: () =>
      z.object({
        status: z.enum(['rebased', 'up_to_date', 'conflict', 'aborted']),
        agent_id: z.string(),
        friend: z.string().nullable(),
        checkout: z.string(),
        target: z.string(),
        head: z.string(),
        files: z.array(z.string()),
        /** What was put right on the way, such as a stale lock. */
        repairs: z.array(z.string()),
        warnings: z.array(z.string()),
      }),
  }),

  'prune.run': operation({
    summary: 'Delete the checkouts of ended agents whose work has landed',
    details: 'Any other checkout is kept, with the reason. Records, logs and results stay.',
    route: 'POST /prune',
    callers: 'self',
    runsOn: 'node',
    destructive: true,
    input: () =>
      z.object({
        dry_run: input.flag('say what would go, and delete nothing'),
        discarded: input.flag('also delete the work of discarded agents that has not landed'),
        project: input.projectName().optional().describe('only this project'),
        only: z.array(input.label()).max(10_000).optional().describe('only the agent with this ID; may be repeated'),
        pi_package_cache: input.flag('delete no checkout, and replace copies of pi packages by links'),
        current_agent: input.flag('with --pi-package-cache, only for the caller; an agent must give both'),
      }),
    output: () =>
      z.object({
        removed: z.array(z.string()),
        kept: z.array(z.object({...sized(), reason: z.string()})),
        /** One for each of `removed`. */
        sizes: z.array(z.object(sized())),
        freed_bytes: z.int(),
        dry_run: z.boolean(),
        /** Then nothing is `removed`, and `kept` and `sizes` have a line for each copy of a package. */
        pi_package_cache: z.literal(true).optional(),
      }),
  }),

  'project.poll': operation({
    summary: "Look for new commits and tags now, and fire the project's hooks",
    details: 'It does not wait for the hooks. The feed says how they went.',
    route: 'POST /poll',
    callers: 'operator',
    runsOn: 'project_home',
    command: {positional: ['project']},
    input: () =>
      z.object({project: input.projectName().optional().describe("default: this folder's"), cwd: input.cwd()}),
    output: () =>
      z.object({
        project: z.string(),
        /** How many actions are in force. */
        hooks: z.int(),
        /** Those that were found while the call lasted. */
        events: z.array(hookEvent()),
        /** Why the hooks of the repository's own project.yaml are not in force. */
        warnings: z.array(z.string()),
      }),
  }),
};

import * as z from 'zod';
import {agentRecord, agentTypes} from '../records/agent.ts';
import {profileEntry, profileParts, profileRecord} from '../records/profile.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

/** Each event takes shell text, or a list of hooks. */
export function spawnHooks() {
  const hook = z.strictObject({
    type: z.literal('command').optional(),
    command: input.longText(),
    timeout: z.number().min(1).max(86_400).optional(),
  });
  const hooks = z.union([input.longText(), z.array(z.union([input.longText(), hook])).max(32)]).optional();
  return z.strictObject({on_start: hooks, before_tool: hooks, after_tool: hooks, on_complete: hooks});
}

const places = () =>
  z.object({
    project: input.projectName().optional().describe("default: the current folder's repository, else the only project"),
    base: input.label().optional().describe("the branch to read the project's profiles from"),
    cwd: input.cwd(),
    environment: input.environment(),
  });

const NAME_OR_FILE = 'a name, several in order with commas between them, or a file';

export const profileOperations = {
  'profile.list': operation({
    summary: 'List the profiles, and where each comes from',
    route: 'POST /profiles/list',
    callers: 'operator',
    runsOn: 'node',
    repeatable: true,
    input: () => places().extend({all: input.flag('include those whose name another profile wins')}),
    output: () => z.array(profileEntry()),
  }),

  'profile.show': operation({
    summary: 'Show a profile with its mixins laid in, and what each runtime cannot enforce',
    route: 'POST /profiles/show',
    callers: 'operator',
    runsOn: 'node',
    repeatable: true,
    command: {positional: ['profile']},
    input: () =>
      places().extend({
        profile: input.path().describe(NAME_OR_FILE),
        type: z.enum(agentTypes).optional().describe("default: the profile's, else each agent CLI"),
      }),
    output: profileRecord,
  }),

  'profile.validate': operation({
    summary: 'Check one profile or all of them, and name the file and line of each error',
    route: 'POST /profiles/validate',
    callers: 'operator',
    runsOn: 'node',
    repeatable: true,
    command: {positional: ['profile']},
    input: () =>
      places().extend({
        profile: input.path().optional().describe(`${NAME_OR_FILE}; default: all`),
        strict: input.flag('treat warnings as errors'),
      }),
    output: () => z.object({files: z.array(z.string()), warnings: z.array(z.string())}),
  }),

  'agent.refresh': operation({
    summary: "Read an agent's profile again",
    details:
      'Its heartbeat, role, checks and landing mode change at once. The rest reaches its CLI at the next launch.',
    route: 'POST /agents/:agent/refresh',
    callers: 'operator',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: input.oneAgent,
    output: () => agentRecord().extend({changed: z.array(z.enum(profileParts))}),
  }),
};

import * as z from 'zod';
import {roleRecord} from '../records/role.ts';
import {boardName, projectScope} from './bead-inputs.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

const TEAM_TYPES = ['claude', 'codex', 'pi', 'gemini', 'cursor', 'cline', 'openhands', 'command'] as const;

const additions = () => ({
  file: z.string().nullable(),
  added: z.array(z.string()),
  /** What was there already, and was left as it is. */
  kept: z.array(z.string()),
});

export const teamOperations = {
  'team.init': operation({
    summary: 'Write the queues and roles of a whole team into the config, for editing',
    details: 'Queues and roles that are there already stay as they are.',
    callers: 'operator',
    runsOn: 'client',
    input: () =>
      z.object({
        ...projectScope(),
        shared: input.flag("write the repository's .cacophony/project.yaml, and not config.yaml"),
        print: input.flag('print the preset, and write nothing'),
        type: z.enum(TEAM_TYPES).optional().describe("the roles' agent CLI"),
      }),
    output: () =>
      z.object({
        project: z.string().nullable(),
        ...additions(),
        /** What is left to do before the team can work. */
        next: z.array(z.string()),
        preset: z.string(),
      }),
  }),

  launch: operation({
    summary: "Start a project's roles, or write VS Code tasks for watching them",
    details: 'Repeating it starts no role twice, and adds no task twice.',
    callers: 'operator',
    runsOn: 'client',
    command: {positional: ['role']},
    input: () =>
      z.object({
        role: boardName().optional().describe('default: every role'),
        ...projectScope(),
        target: z
          .enum(['tmux', 'vscode'])
          .default('tmux')
          .describe("tmux starts the roles on the agents' usual host, and vscode writes .vscode/tasks.json"),
        environment: input.environment(),
      }),
    output: () => z.object({roles: z.array(roleRecord().extend({problem: z.string().nullable()})), ...additions()}),
  }),
};

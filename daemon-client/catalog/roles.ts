import * as z from 'zod';
import {feedEventRecord} from '../records/feed.ts';
import {letterRecord, roleRecord, toolRecord, turnRecord} from '../records/role.ts';
import {boardName, projectScope} from './bead-inputs.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

const common = {callers: 'anyone', runsOn: 'project_home'} as const;
const oneRole = () => ({role: boardName().describe("the role's name"), ...projectScope()});

export const roleOperations = {
  'role.list': operation({
    ...common,
    summary: "List a project's roles, and what each is doing",
    route: 'GET /roles',
    input: () => z.object(projectScope()),
    output: () => z.array(roleRecord()),
  }),

  'role.start': operation({
    summary: "Start a project's roles, or one of them; `caco launch` calls it",
    route: 'POST /roles/start',
    callers: 'operator',
    runsOn: 'project_home',
    command: false,
    input: () => z.object({...oneRole(), role: boardName().optional(), environment: input.environment()}),
    output: () => z.array(roleRecord().extend({problem: z.string().nullable()})),
  }),

  'role.send': operation({
    ...common,
    summary: "Put a message in a role's inbox, and wake the role",
    route: 'POST /roles/:role/inbox',
    command: {
      positional: ['role'],
      file: {
        flag: 'file',
        into: 'body',
        maxBytes: 64 * 1024,
        description: 'take the body from a file, or from standard input for `-`',
      },
    },
    input: () => z.object({...oneRole(), body: input.longText().describe('the text, of up to 64 KiB')}),
    output: () => letterRecord().extend({marker: z.string()}),
  }),

  'role.inbox': operation({
    ...common,
    summary: "List a role's unread messages, oldest first",
    details: 'When the role itself lists them, it has read them.',
    route: 'GET /role-inbox',
    command: {positional: ['role']},
    input: () =>
      z.object({
        ...oneRole(),
        role: boardName().optional().describe('default: your own'),
        all: input.flag('the last 200, read or not'),
      }),
    output: () => z.array(letterRecord()),
  }),

  'role.why': operation({
    ...common,
    summary: 'Name the first thing that keeps a role from its work',
    route: 'GET /roles/:role/why',
    command: {positional: ['role']},
    input: () => z.object(oneRole()),
    output: () =>
      z.object({
        role: z.string(),
        /** What was checked and found in order. */
        passed: z.array(z.string()),
        problem: z.object({check: z.string(), text: z.string(), guidance: z.string()}).nullable(),
      }),
  }),

  'role.turns': operation({
    ...common,
    summary: "List a driven role's latest turns, oldest first",
    route: 'GET /roles/:role/turns',
    command: {positional: ['role']},
    input: () => z.object(oneRole()),
    output: () => z.array(turnRecord()),
  }),

  'role.log': operation({
    ...common,
    summary: 'Print what was said and done in a turn',
    route: 'GET /roles/:role/log',
    command: {positional: ['role']},
    input: () => z.object({...oneRole(), turn: input.label().optional().describe("a turn's ID; default: the latest")}),
    output: () => turnRecord().extend({prompt: z.string(), text: z.string()}),
  }),

  'driven-log': operation({
    summary: "Print the events of driven roles' turns, oldest first",
    route: 'GET /driven-log',
    callers: 'anyone',
    runsOn: 'node',
    input: () =>
      z.object({
        limit: z.int().min(1).max(10_000).default(100).describe('how many events'),
        after: z.int().min(0).optional().describe('start after this `seq`, instead of with the latest events'),
        project: input.projectName().optional().describe("only this project's events"),
        follow: input.flag('keep printing new events (command line only)').meta({commandLineOnly: true}),
      }),
    output: () => z.array(feedEventRecord()),
  }),

  'agent.tools': operation({
    summary: "Check the tools of driven turns, in the daemon's own environment",
    route: 'GET /tools',
    callers: 'operator',
    runsOn: 'node',
    input: () =>
      z.object({
        used: input.flag('only those that a driven role uses'),
        probe: input.flag('have each one that a role uses take a tiny turn, which costs a model request'),
      }),
    output: () => z.array(toolRecord()),
  }),
};

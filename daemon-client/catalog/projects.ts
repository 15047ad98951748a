import * as z from 'zod';
import {projectRecord} from '../records/project.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

export const projectOperations = {
  'project.add': operation({
    summary: 'Register a repository as a project',
    details: 'Adding the same repository again changes nothing.',
    route: 'POST /projects',
    callers: 'operator',
    runsOn: 'node',
    command: {positional: ['repository']},
    input: () =>
      z.object({
        repository: input.path().describe('a git URL or a path'),
        name: input.projectName().optional().describe("default: the repository's folder name"),
        trust: input.flag("let commands in the repository's own Caco files run"),
        cwd: input.cwd(),
      }),
    output: projectRecord,
  }),

  'project.list': operation({
    summary: 'List projects',
    route: 'GET /projects',
    callers: 'anyone',
    runsOn: 'node',
    input: () => z.object({}),
    output: () => z.array(projectRecord()),
  }),

  'project.trust': operation({
    summary: "Let commands in a repository's own Caco files run",
    details:
      'These are `checkout_bootstrap`, `integration.check` and `hooks` in `.cacophony/project.yaml`, and `command`, ' +
      '`hooks` or `permissions` in a profile.',
    route: 'POST /projects/:project/trust',
    callers: 'operator',
    runsOn: 'node',
    command: {positional: ['project']},
    input: () =>
      z.object({
        project: input.projectName().describe("the project's name"),
        revoke: input.flag('withdraw the trust'),
        cwd: input.cwd(),
      }),
    output: projectRecord,
  }),

  'project.move': operation({
    summary: "Tell Caco the new folder of a project's repository",
    details: 'It moves no file. Its agents, beads and trust stay, and work lands in the new folder.',
    route: 'POST /projects/:project/move',
    callers: 'operator',
    runsOn: 'node',
    command: {positional: ['project', 'path']},
    input: () =>
      z.object({
        project: input.projectName().describe("the project's name"),
        path: input.path().describe('where the repository is now'),
        cwd: input.cwd(),
      }),
    output: projectRecord,
  }),

  'project.remove': operation({
    summary: "Forget a project; its repository and its agents' files stay",
    route: 'DELETE /projects/:project',
    callers: 'operator',
    runsOn: 'node',
    destructive: true,
    command: {positional: ['project']},
    input: () => z.object({project: input.projectName().describe("the project's name")}),
    output: projectRecord,
  }),
};

import * as z from 'zod';
import {agentRecord} from '../records/agent.ts';
import {machineRecord} from '../records/compute.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

export const computeOperations = {
  'compute.list': operation({
    summary: 'List the short-lived machines that this node has made',
    route: 'GET /machines',
    callers: 'operator',
    runsOn: 'node',
    input: () => z.object({all: input.flag('also those that are gone')}),
    output: () => z.array(machineRecord()),
  }),

  'compute.destroy': operation({
    summary: "Stop a machine's agents, bring their work home, and destroy it",
    details: 'This happens by itself once they have ended. It is refused if work would be lost.',
    route: 'POST /machines/destroy',
    callers: 'operator',
    runsOn: 'node',
    destructive: true,
    command: {positional: ['machine']},
    input: () =>
      z.object({
        machine: input.label().describe("its name, or its agent's name or ID"),
        force: input.flag('destroy it although it is out of reach, or has work that cannot come home'),
      }),
    output: machineRecord,
  }),

  'agent.import-artifacts': operation({
    summary: "Take in the result bundle of a worker that has gone, as an agent's logs, recording and work",
    details: 'The bundle is the folder of its manifest. Nothing in it is run, and a repeat makes no second agent.',
    route: 'POST /agents/import',
    callers: 'operator',
    runsOn: 'node',
    input: () =>
      z.object({
        manifest: input.path().describe("the bundle's manifest.json"),
        project: input.projectName().optional().describe("default: the manifest's, else the current folder's"),
        cwd: input.cwd(),
        environment: input.environment(),
      }),
    output: agentRecord,
  }),
};

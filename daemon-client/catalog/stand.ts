import * as z from 'zod';
import {testResults} from '../records/bead.ts';
import {leaseRecord, standProfileRecord, standRecord} from '../records/stand.ts';
import {beadId, boardName, claimant, projectScope} from './bead-inputs.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

const common = {callers: 'anyone', runsOn: 'project_home'} as const;

export const standOperations = {
  'stand.lease': operation({
    ...common,
    summary: "Queue for the project's test environment, and have a bead's commit deployed to it",
    details:
      'Asking twice gives the same lease. An agent gets a message when the stand is ready or the deploy has failed, so it may end its turn.',
    route: 'POST /stand/leases',
    command: {positional: ['bead']},
    input: () =>
      z.object({
        bead: beadId().optional().describe('default: the one that you hold'),
        profile: boardName().optional().describe('default: the only one, or the one named `default`'),
        wait: input.flag('wait until the stand is ready, and fail if the deploy does'),
        wait_secs: z.number().min(0).max(86_400).default(3600).describe('how long `--wait` waits'),
        ...claimant(),
        ...projectScope(),
      }),
    output: leaseRecord,
  }),

  'stand.release': operation({
    ...common,
    summary: 'Give the stand back, or leave its queue',
    details:
      "A result goes into the bead's history, as a test of the deployed commit. The operator may end another's lease, with no result.",
    route: 'POST /stand/release',
    command: {positional: ['bead']},
    input: () =>
      z.object({
        bead: beadId().optional().describe('default: your own lease; for the operator, the one that has the stand'),
        result: z.enum(testResults).optional().describe('how the test went'),
        note: input.longText().optional().describe('what you ran, and what you saw'),
        ...claimant(),
        ...projectScope(),
      }),
    output: () => leaseRecord().extend({marker: z.string().nullable()}),
  }),

  'stand.status': operation({
    ...common,
    summary: 'Show who has the stand, and who waits for it',
    route: 'GET /stand',
    input: () => z.object(projectScope()),
    output: standRecord,
  }),

  'stand.profiles': operation({
    ...common,
    summary: 'List the ways in which the stand can be deployed',
    route: 'GET /stand/profiles',
    input: () => z.object(projectScope()),
    output: () => z.array(standProfileRecord()),
  }),

  'stand.log': operation({
    ...common,
    summary: "Print the end of a deploy's output, and of the servers that it started",
    route: 'GET /stand/log',
    command: {positional: ['bead']},
    input: () =>
      z.object({bead: beadId().optional().describe("this bead's latest; default: the latest"), ...projectScope()}),
    output: () => z.object({lease: leaseRecord(), text: z.string()}),
  }),

  'stand.down': operation({
    summary: 'Take the stand out of use until `stand up`',
    details: 'What is deployed is ended. Its lease goes back to the head of the queue.',
    route: 'POST /stand/down',
    callers: 'operator',
    runsOn: 'project_home',
    input: () => z.object({reason: input.label().optional().describe('why, in one line'), ...projectScope()}),
    output: standRecord,
  }),

  'stand.up': operation({
    summary: 'Put the stand back in use',
    route: 'POST /stand/up',
    callers: 'operator',
    runsOn: 'project_home',
    input: () => z.object(projectScope()),
    output: standRecord,
  }),
};

import * as z from 'zod';
import {clusterRecord, memberRecord} from '../records/node.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

/** The commands of the client that another node can run in its place. */
export const reportingCommands = ['doctor', 'config.show', 'config.validate'] as const;

const aNode = (summary: string, verb: string, details: string) =>
  operation({
    summary,
    details,
    route: `POST /nodes/${verb}`,
    callers: 'operator',
    runsOn: 'node',
    command: {positional: ['node']},
    input: () => z.object({node: input.nodeName().optional().describe('default: this one')}),
    output: memberRecord,
  });

export const clusterOperations = {
  'cluster.init': operation({
    summary: 'Start a cluster, and print the command that joins another machine to it',
    details: 'It runs `nats-server` here. A repeat prints the same command, which is a secret.',
    route: 'POST /cluster/init',
    callers: 'operator',
    runsOn: 'node',
    // Its answer holds the token, which must stay out of the store.
    repeatable: true,
    input: () =>
      z.object({
        listen: z
          .string()
          .regex(/^[\w:][\w.:-]{0,252}$/, 'must be a host name or an IP address')
          .optional()
          .describe('the name or address by which the others reach this machine, over TLS; default: loopback'),
        port: z.int().min(1).max(65_535).optional().describe('default: 4222'),
      }),
    output: () => clusterRecord().extend({join_command: z.string()}),
  }),

  'cluster.join': operation({
    summary: 'Join the cluster that printed this code',
    route: 'POST /cluster/join',
    callers: 'operator',
    runsOn: 'node',
    repeatable: true,
    command: {positional: ['code']},
    input: () => z.object({code: input.text(16 * 1024).describe('as `caco cluster init` printed it')}),
    output: clusterRecord,
  }),

  'cluster.status': operation({
    summary: 'Show the broker and the nodes',
    route: 'GET /cluster',
    callers: 'operator',
    runsOn: 'node',
    input: () => z.object({}),
    output: () => clusterRecord().nullable(),
  }),

  'cluster.leave': operation({
    summary: 'Take this machine out of its cluster',
    details: 'Its agents run on. If it runs the broker, that stops, and the other nodes lose each other.',
    route: 'POST /cluster/leave',
    callers: 'operator',
    runsOn: 'node',
    destructive: true,
    input: () => z.object({force: input.flag('leave although an agent here could no longer land its work')}),
    output: () => z.object({was_member: z.boolean()}),
  }),

  'node.list': operation({
    summary: 'List the nodes, with their load, capacity and drift',
    route: 'GET /nodes',
    callers: 'operator',
    runsOn: 'node',
    input: () => z.object({}),
    output: () => z.array(memberRecord()),
  }),

  'node.drain': aNode('Place no more agents on a node', 'drain', 'Its agents run on, and `--node` still reaches it.'),
  'node.resume': aNode('Place agents on a drained node again', 'resume', 'It undoes `node drain`.'),

  'node.forget': operation({
    summary: 'Drop an unreachable node and its agents from the lists',
    details: 'Nothing on that machine changes. It is listed again if it comes back.',
    route: 'POST /nodes/forget',
    callers: 'operator',
    runsOn: 'node',
    command: {positional: ['node']},
    input: () => z.object({node: input.nodeName().describe('its name')}),
    output: memberRecord,
  }),

  'node.report': operation({
    summary: "Run a command that reports on this machine, for another node's operator",
    route: 'GET /nodes/report',
    callers: 'operator',
    runsOn: 'node',
    command: false,
    input: () => z.object({command: z.enum(reportingCommands).default('doctor')}),
    output: () => z.unknown(),
  }),
};

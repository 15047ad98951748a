import * as z from 'zod';
import {findingRecord, heartbeatRecord, remediationRecord} from '../records/health.ts';
import * as input from './inputs.ts';
import {operation, type Operation} from './operation.ts';

const heartbeat = (route: Operation['route'], summary: string) =>
  operation({
    summary,
    route,
    callers: route?.startsWith('GET') ? 'anyone' : 'operator',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: () => z.object(input.optionalAgent('default: the whole node')),
    output: () => heartbeatRecord().extend({agents: z.array(heartbeatRecord()).optional()}),
  });

export const supervisionOperations = {
  'heartbeat.status': heartbeat('GET /heartbeat', 'Explain the heartbeat: its setting, suppression and next tick'),
  'heartbeat.on': heartbeat('POST /heartbeat/on', 'Switch the heartbeat on'),
  'heartbeat.off': heartbeat('POST /heartbeat/off', 'Switch the heartbeat off'),

  'agent.remediation': operation({
    summary: 'Show what remediation has tried on an agent, and its next step',
    route: 'GET /agents/:agent/remediation',
    callers: 'anyone',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: input.oneAgent,
    output: remediationRecord,
  }),

  watchdog: operation({
    summary: 'Report whatever is dead, stuck or left over; it changes nothing',
    route: 'GET /watchdog',
    callers: 'anyone',
    runsOn: 'node',
    input: () => z.object({}),
    output: () => z.array(findingRecord()),
  }),
};

import * as z from 'zod';
import {agentRecord} from '../records/agent.ts';
import {agentOperations} from './agents.ts';
import {operation} from './operation.ts';

export const runOperations = {
  'agent.run': operation({
    summary: 'Start an agent, and wait until it has ended',
    details: 'It fails unless the agent has completed. The agent goes on if you stop waiting.',
    route: 'POST /runs',
    callers: 'operator',
    runsOn: 'node',
    command: {afterDashes: 'args'},
    input: () =>
      agentOperations['agent.new']
        .input()
        .omit({sync: true, async: true})
        .extend({wait_secs: z.number().min(0).max(86_400).default(86_400).describe('how long to wait')}),
    output: agentRecord,
  }),
};

import * as z from 'zod';
import {agentTypes} from '../records/agent.ts';
import {diagnosisRecord} from '../records/health.ts';
import {contextRecord, usageRecord} from '../records/usage.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

const SCREEN_BYTES = 256 * 1024;

export const activityOperations = {
  'agent.diagnose': operation({
    summary: 'Say what an agent is doing, and on what evidence',
    details: 'With `--type` and `--screen` it reads a saved screen instead. It changes nothing.',
    route: 'POST /diagnoses',
    callers: 'anyone',
    runsOn: 'agent_node',
    repeatable: true,
    command: {
      positional: ['agent'],
      file: {flag: 'screen', into: 'screen_text', maxBytes: SCREEN_BYTES, description: 'a saved screen'},
    },
    input: () =>
      z.object({
        ...input.optionalAgent(),
        type: z.enum(agentTypes).optional().describe('whose screen it is'),
        screen_text: input.text(SCREEN_BYTES).optional().meta({supplied: true}),
      }),
    output: diagnosisRecord,
  }),

  cost: operation({
    summary: 'Show tokens and cost by agent, project and day',
    route: 'GET /cost',
    callers: 'anyone',
    runsOn: 'node',
    input: () =>
      z.object({
        days: z.int().min(1).max(3660).default(30).describe('how many days, today included'),
        project: input.projectName().optional().describe('only this project'),
      }),
    output: () =>
      z.object({
        total: usageRecord(),
        agents: z.array(
          usageRecord().extend({
            agent_id: z.string(),
            name: z.string(),
            project: z.string(),
            context: contextRecord().nullable(),
          }),
        ),
        projects: z.array(usageRecord().extend({project: z.string()})),
        days: z.array(usageRecord().extend({day: z.string()})),
      }),
  }),
};

import * as z from 'zod';
import {agentRecord, agentTypes} from '../records/agent.ts';
import {lineageTransitions} from '../records/lineage.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

/** The inputs of `agent status` that concern lineage. */
export const lineageFilters = () => ({
  lineage_filters: input.flag('list the values by which its lineage can be filtered'),
  lineage_participant: input.text(255).min(1).optional().describe('only lineage that involves this agent'),
  lineage_transition: z.enum(lineageTransitions).optional().describe('only lineage of this kind'),
  lineage_source: input.label().optional().describe('only lineage from this source, such as operator or supervisor'),
  lineage_reason: input.text(255).min(1).optional().describe('only lineage whose reason holds this text'),
});

const successorOptions = () => ({
  type: z.enum(agentTypes).optional().describe("the successor's runtime, if it is to be another"),
  model: input.label().optional().describe("the successor's model, if it is to be another"),
  profile: input.label().optional().describe("the successor's profile, if it is to be another"),
  command: input.longText().optional().describe('shell text for the successor to run, as the type `command`'),
  env: input.variables().default({}).describe('a variable for the successor; may be repeated'),
  reason: input.text(1024).optional().describe('why, for the lineage'),
  sync: input.flag('wait until the successor is ready (the default)'),
  async: input.flag('answer at once, while the successor is still starting'),
  environment: input.environment(),
});

export const lineageOperations = {
  'agent.recreate': operation({
    summary: 'Put a fresh agent with the same name and goal in the place of this one',
    details:
      'The successor has a new ID, checkout, environment and conversation, and its profile is read again. ' +
      'It is launched once the old agent has stopped, unless that was stopped already. ' +
      'The old agent is discarded, or kept as NAME-old if it has work that has not landed.',
    route: 'POST /agents/:agent/recreate',
    callers: 'operator',
    runsOn: 'agent_node',
    destructive: true,
    command: {positional: ['agent']},
    input: () => z.object({...input.agentSelector(), ...successorOptions()}),
    output: agentRecord,
  }),
};

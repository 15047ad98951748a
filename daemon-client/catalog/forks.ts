import * as z from 'zod';
import {agentRecord, forkRecord, forkTypes} from '../records/agent.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

export const forkNumber = (description: string) => z.int().min(1, 'counts from 1').optional().describe(description);

const withFork = () => agentRecord().extend({fork: forkRecord()});

export const forkOperations = {
  'agent.fork': operation({
    summary: "Open another pane in an agent's checkout, on a copy of its conversation",
    details: "A fork of another type cannot read that conversation, and is told the agent's goal instead.",
    route: 'POST /agents/:agent/fork',
    callers: 'operator',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: () =>
      z.object({
        ...input.agentSelector(),
        type: z.enum(forkTypes).optional().describe("default: the agent's"),
        model: input.label().optional().describe("default: the agent's, if the type is the same"),
        prompt: input.longText().optional().describe("the fork's first prompt; default: it waits for you"),
      }),
    output: withFork,
  }),

  'agent.unfork': operation({
    summary: 'Close a fork, and leave the agent running',
    route: 'POST /agents/:agent/unfork',
    callers: 'operator',
    runsOn: 'agent_node',
    destructive: true,
    command: {positional: ['agent']},
    input: () => z.object({...input.agentSelector(), fork: forkNumber('which one, if it has several')}),
    output: withFork,
  }),
};

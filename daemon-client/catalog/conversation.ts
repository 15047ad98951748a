import * as z from 'zod';
import {agentRecord} from '../records/agent.ts';
import {conversationRecord} from '../records/conversation.ts';
import {messageRecord} from '../records/message.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

const COMMAND_BYTES = 64 * 1024;

export const conversationOperations = {
  'agent.conversation': operation({
    summary: 'Show the conversation of an agent that has no pane',
    route: 'GET /agents/:agent/conversation',
    callers: 'anyone',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: () =>
      z.object({
        ...input.agentSelector(),
        limit: z.int().min(1).max(2000).default(200).describe('how many entries, from the end'),
      }),
    output: conversationRecord,
  }),

  'agent.interrupt': operation({
    summary: 'Interrupt the turn of an agent that has no pane',
    details: 'The conversation is kept, and so are the messages that wait.',
    route: 'POST /agents/:agent/interrupt',
    callers: 'operator',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: input.oneAgent,
    output: agentRecord,
  }),

  'agent.slash': operation({
    summary: 'Queue a slash command for a pi agent',
    details: 'It runs once the agent has ended its turn. `/caco-help` lists those that Caco adds.',
    route: 'POST /agents/:agent/slash',
    callers: 'operator',
    runsOn: 'agent_node',
    command: {positional: ['agent', 'text']},
    input: () =>
      z.object({
        ...input.agentSelector(),
        text: input
          .anyText(COMMAND_BYTES)
          .regex(/^\/\S/, 'must start with a slash and a name, as /caco-help does')
          .describe('the command and its arguments'),
      }),
    output: messageRecord,
  }),
};

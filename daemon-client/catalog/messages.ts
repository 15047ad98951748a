import * as z from 'zod';
import {agentRecord} from '../records/agent.ts';
import {loopRecord, messageRecord} from '../records/message.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

const MESSAGE_BYTES = 256 * 1024;

const file = {
  flag: 'file',
  into: 'body',
  maxBytes: MESSAGE_BYTES,
  description: 'take the body from a file, or from standard input for `-`',
};

const body = () =>
  input
    .anyText(MESSAGE_BYTES)
    .refine((text) => text.trim() !== '', 'must not be empty')
    .describe('the text, of up to 256 KiB');

const waiting = (seconds: number) => ({
  wait: input.flag('wait for the last receipt, and fail unless it was delivered'),
  wait_secs: z.number().min(0).max(3600).default(seconds).describe('how long `--wait` waits'),
});

const muting = (name: string, summary: string) =>
  operation({
    summary,
    route: `POST /agents/:agent/${name}`,
    callers: 'operator',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: input.oneAgent,
    output: agentRecord,
  });

export const messageOperations = {
  'msg.send': operation({
    summary: 'Queue a message for an agent',
    details: 'It goes in once the agent has ended its turn, and never onto a dialog or a draft.',
    route: 'POST /agents/:agent/messages',
    callers: 'anyone',
    runsOn: 'agent_node',
    command: {positional: ['agent'], file},
    input: () => z.object({...input.agentSelector(), body: body(), ...waiting(120)}),
    output: messageRecord,
  }),

  'msg.broadcast': operation({
    summary: 'Queue a message for every live agent of a project',
    route: 'POST /broadcasts',
    callers: 'operator',
    runsOn: 'node',
    command: {file},
    input: () =>
      z.object({
        body: body(),
        project: input.projectName().optional().describe('default: the repository of the current folder'),
        all: input.flag('every project'),
        cwd: input.cwd(),
      }),
    output: () => z.array(messageRecord()),
  }),

  'msg.inbox': operation({
    summary: 'List messages and their receipts, oldest first',
    details: 'An agent that lists its own has read them, so those that were still to come are not typed as well.',
    route: 'GET /messages',
    callers: 'anyone',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: () =>
      z.object({
        ...input.optionalAgent(),
        limit: z.int().min(1).max(10_000).default(200).describe('how many, from the end'),
        brief: input.flag('give only the start of each body'),
      }),
    output: () => z.array(messageRecord()),
  }),

  'agent.nudge': operation({
    summary: 'Ask an agent to carry on',
    route: 'POST /agents/:agent/nudge',
    callers: 'operator',
    runsOn: 'agent_node',
    command: {positional: ['agent', 'body']},
    input: () =>
      z.object({...input.agentSelector(), body: body().optional().describe('words of your own'), ...waiting(15)}),
    output: messageRecord,
  }),

  'agent.mute': muting('mute', "Silence an agent's notifications; its prompts still reach the inbox"),
  'agent.unmute': muting('unmute', 'Notify for an agent again'),

  loop: operation({
    summary: 'Send a message again and again',
    details:
      'The daemon keeps the loop. While one of its messages waits for an agent, it adds no other. See also `loop list` and `loop stop`.',
    route: 'POST /loops',
    callers: 'anyone',
    runsOn: 'node',
    command: {positional: ['agent'], file},
    input: () =>
      z.object({
        ...input.optionalAgent('default: the caller, else every live agent of the project'),
        interval: z
          .string()
          .regex(/^[1-9]\d{0,3}[smhd]$/i, 'must be a number and a unit, such as 30s, 10m, 2h or 1d')
          .describe('such as 30s, 10m, 2h or 1d'),
        body: body(),
      }),
    output: loopRecord,
  }),

  'loop.list': operation({
    summary: 'List loops',
    route: 'GET /loops',
    callers: 'anyone',
    runsOn: 'node',
    input: () => z.object({}),
    output: () => z.array(loopRecord()),
  }),

  'loop.stop': operation({
    summary: 'End a loop',
    route: 'DELETE /loops/:loop',
    callers: 'anyone',
    runsOn: 'node',
    command: {positional: ['loop']},
    input: () => z.object({loop: input.label().describe("the loop's ID")}),
    output: loopRecord,
  }),
};

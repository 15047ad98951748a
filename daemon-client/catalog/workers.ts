import * as z from 'zod';
import {agentRecord} from '../records/agent.ts';
import {steeringRecord, waitRecord, workerRecord} from '../records/worker.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

const TEXT_BYTES = 64 * 1024;

const common = {callers: 'self', runsOn: 'agent_node'} as const;
const command = {positional: ['agent']};
const fromFile = (into: string) => ({
  ...command,
  file: {
    flag: 'file',
    into,
    maxBytes: TEXT_BYTES,
    description: `take the ${into} from a file, or standard input for \`-\``,
  },
});

const orchestrator = input.oneAgent;

const workerName = () =>
  z
    .string()
    .regex(/^[a-z0-9][a-z0-9_]{0,63}$/, 'must be 1 to 64 of a-z, 0-9 and _, and not start with _')
    .describe("the worker's name");

export const workerOperations = {
  'agi.delegate': operation({
    ...common,
    summary: "Start a worker in the orchestrator's checkout, and wait for it",
    details:
      'One works at a time, and knows only its prompt. The orchestrator ends its turn, and is woken with the report.',
    route: 'POST /agents/:agent/workers',
    command: fromFile('prompt'),
    input: () =>
      orchestrator().extend({
        name: workerName().describe('a new name: a-z, 0-9 and _'),
        prompt: input.longText().describe('the whole brief, sent as it is'),
        profile: input.label().default('worker').describe('worker, explore, review, verify or your own'),
        /** pi's extension knows the model that is selected now. */
        model: input.label().optional().meta({supplied: true}),
      }),
    output: () => workerRecord().extend({...waitRecord().shape, warnings: z.array(z.string())}),
  }),

  'agi.workers': operation({
    ...common,
    summary: "List an orchestrator's workers",
    route: 'GET /agents/:agent/workers',
    command,
    input: orchestrator,
    output: () => z.array(workerRecord()),
  }),

  'agi.worker': operation({
    ...common,
    summary: "Show a worker's status, or its final report",
    route: 'GET /agents/:agent/workers/:name',
    command,
    input: () => orchestrator().extend({name: workerName()}),
    output: () => workerRecord().extend({steering: steeringRecord().nullable(), report: z.string().nullable()}),
  }),

  'agi.steer': operation({
    ...common,
    summary: 'Give the running worker an instruction, in the middle of its turn',
    details: 'One that is not acknowledged yet is still on its way: do not send it again.',
    route: 'POST /agents/:agent/mission/steer',
    command: fromFile('text'),
    input: () =>
      orchestrator().extend({
        name: workerName().optional().describe('default: the active worker'),
        text: input.longText().describe('the instruction'),
        wait_secs: z.number().min(0).max(600).default(30).describe('how long to wait for the acknowledgment'),
      }),
    output: () => steeringRecord().extend({name: z.string()}),
  }),

  'agi.control': operation({
    ...common,
    summary: 'Interrupt, resume or stop a worker',
    details:
      '`interrupt` pauses it. `resume` goes on in its conversation, and waits for it. `stop` and `stop_all` are final, and for workers that are queued or paused.',
    route: 'POST /agents/:agent/mission/control',
    command,
    input: () =>
      orchestrator().extend({
        action: z.enum(['interrupt', 'resume', 'stop', 'stop_all']),
        name: workerName().optional().describe('default: the active worker, else the latest'),
        text: input.longText().optional().describe('for resume: what it should do now'),
      }),
    output: () => z.object({workers: z.array(workerRecord()), wait: waitRecord().nullable()}),
  }),

  'wait-for-agent': operation({
    ...common,
    summary: 'End the turn until the active worker finishes, needs attention or is due for review',
    route: 'POST /agents/:agent/mission/wait',
    command,
    input: orchestrator,
    output: waitRecord,
  }),

  'agi.sleep': operation({
    ...common,
    summary: "End the turn until the worker's review, a tick, the user or a timer",
    details: "A user's message, or a worker that finishes or needs attention, ends any sleep.",
    route: 'POST /agents/:agent/mission/sleep',
    command,
    input: () =>
      orchestrator().extend({
        until: z.enum(['worker', 'tick', 'user', 'timer']),
        seconds: z.number().min(1).optional().describe('the longest sleep; a timer needs it'),
        note: input.text(500).optional().describe('what is awaited; the wake repeats it'),
      }),
    output: waitRecord,
  }),

  'agi.trace': operation({
    ...common,
    summary: "Show the numbered lines of a worker's trace",
    route: 'GET /agents/:agent/mission/trace',
    command,
    input: () =>
      orchestrator().extend({
        name: workerName().optional().describe('default: the active worker, else the latest'),
        after: z.int().min(0).optional().describe('the lines above this number; default: the last ones'),
        limit: z.int().min(1).max(1000).default(40).describe('how many lines'),
      }),
    output: () => z.object({name: z.string(), lines: z.array(z.object({seq: z.int(), text: z.string()}))}),
  }),

  'agi.stop': operation({
    ...common,
    summary: "Stop an orchestrator's whole run: its turn, its worker, its sleep and its wakes",
    details: 'Nothing resumes it but your next message, or `caco agi on`.',
    route: 'POST /agents/:agent/mission/stop',
    command,
    input: orchestrator,
    output: agentRecord,
  }),
};

import * as z from 'zod';
import {agentRecord, agentTypes} from '../records/agent.ts';
import {childReport, rosterEntry} from '../records/herd.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

export const RESULT_BYTES = 256 * 1024;
const DAY_SECS = 86_400;

const child = () => ({...input.agentSelector(), agent: input.agentSelector().agent.describe("the child's name or ID")});
const anyChild = () => ({...child(), agent: child().agent.optional()});

const answer = () => childReport().pick({outcome: true, verdict: true, result: true, question: true, findings: true});

const telling = (name: string, summary: string) =>
  operation({
    summary,
    route: `POST /herd/:agent/${name}`,
    callers: 'anyone',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: () => z.object({...child(), text: input.longText().describe('what to tell it')}),
    output: agentRecord,
  });

export const herdOperations = {
  'herd.spawn': operation({
    summary: 'Hand a task to a child agent, in a copy of your checkout',
    details: 'Its outcome comes back as a message.',
    route: 'POST /herd',
    callers: 'anyone',
    runsOn: 'node',
    input: () =>
      z.object({
        definition: input.label().describe('a name from the roster, which `herd status` gives'),
        task: input.longText().describe('all that it needs to know: the files, and when it is done'),
        name: input.agentName().optional().describe('what to call it'),
        type: z.enum(agentTypes).optional().describe("default: the definition's, else yours"),
        cwd: input.path().optional().describe('the folder of the checkout to work in'),
        files: z
          .array(input.text(512).min(1, 'must not be empty'))
          .max(64)
          .default([])
          .describe('a file to read first, as a path from the top; may be repeated'),
        async: input.flag('answer at once (the default); false waits for the outcome'),
        sync: input.flag('wait for the outcome').meta({commandLineOnly: true}),
        keep_alive: input.flag('keep it open for more work once it has reported'),
        timeout_ms: z
          .int()
          .min(1)
          .max(DAY_SECS * 1000)
          .optional()
          .describe('its time; default: 30 minutes'),
        project: input.projectName().optional().describe("for the operator; default: the current folder's"),
        here: input.cwd(),
        environment: input.environment(),
      }),
    output: () => agentRecord().extend(answer().partial().shape),
  }),

  'herd.status': operation({
    summary: 'List your children, and the roster of definitions',
    route: 'POST /herd/status',
    callers: 'anyone',
    runsOn: 'node',
    repeatable: true,
    command: {positional: ['agent']},
    input: () =>
      z.object({
        ...anyChild(),
        agent: anyChild().agent.describe('only this child, or the children of this parent'),
        environment: input.environment(),
      }),
    output: () => z.object({children: z.array(agentRecord()), roster: z.array(rosterEntry())}),
  }),

  'herd.wait': operation({
    summary: 'Wait until a child has an outcome',
    route: 'POST /herd/:agent/wait',
    callers: 'anyone',
    runsOn: 'agent_node',
    repeatable: true,
    command: {positional: ['agent']},
    input: () =>
      z.object({...child(), wait_secs: z.number().min(0).max(DAY_SECS).default(DAY_SECS).describe('at most')}),
    output: () => answer().extend({id: z.string(), name: z.string()}),
  }),

  'herd.steer': telling('steer', 'Redirect a child, or give more work to one that was kept'),
  'herd.reply': telling('reply', "Answer a blocked child's question"),

  'herd.close': operation({
    summary: "Close a child's pane, and keep its work",
    route: 'POST /herd/close',
    callers: 'anyone',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: () => z.object({...anyChild(), all: input.flag('all your children, or all of that parent')}),
    output: () => z.array(agentRecord()),
  }),

  'herd.take': operation({
    summary: "Bring a child's changes into its parent's files",
    details: 'A conflict changes nothing.',
    route: 'POST /herd/:agent/take',
    callers: 'anyone',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: () => z.object(child()),
    output: () => z.object({files: z.array(z.string())}),
  }),

  'herd.report': operation({
    summary: "Read a child's task, report and log",
    route: 'GET /herd/:agent/report',
    callers: 'anyone',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: () => z.object(child()),
    output: childReport,
  }),

  'herd.accept': operation({
    summary: 'Vouch for the definitions as they are now',
    details: 'Run it after you edit one while a child works, or the edit is taken for tampering.',
    route: 'POST /herd/accept',
    callers: 'operator',
    runsOn: 'node',
    input: () => z.object({}),
    output: () => z.object({files: z.array(z.string())}),
  }),

  'agent.family': operation({
    summary: 'Describe an agent, its open children and workers, and the last 100 that have ended',
    route: 'GET /agents/:agent/family',
    callers: 'self',
    runsOn: 'agent_node',
    command: false,
    input: input.oneAgent,
    output: () => z.object({agent: agentRecord(), children: z.array(agentRecord())}),
  }),

  'agent.point': operation({
    summary: "Move a cockpit that has just pressed Enter in an agent's pane to the pane of its parent or child",
    route: 'POST /agents/:agent/point',
    callers: 'self',
    runsOn: 'agent_node',
    command: false,
    repeatable: true,
    input: () => z.object({...input.agentSelector(), to: input.label().describe('the ID of that agent')}),
    output: agentRecord,
  }),

  'agent.result': operation({
    summary: "Write a child's report to its result.md",
    details: 'It works for a child that may write no file. Then end your turn.',
    route: 'POST /agents/:agent/result',
    callers: 'self',
    runsOn: 'agent_node',
    command: {
      positional: ['agent'],
      file: {flag: 'file', into: 'text', maxBytes: RESULT_BYTES, description: 'take it from a file, or from `-`'},
    },
    input: () =>
      z.object({
        ...input.agentSelector(),
        text: input
          .text(RESULT_BYTES)
          .refine((text) => text.trim() !== '', 'must not be empty')
          .describe('the whole report, in Markdown'),
      }),
    output: () => z.object({verdict: z.enum(['ok', 'suspect']), findings: z.array(z.string())}),
  }),

  'agent.ask': operation({
    summary: "Put a child's question to its parent",
    details: 'Then end your turn. The answer comes as a message.',
    route: 'POST /agents/:agent/ask',
    callers: 'self',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: () => z.object({...input.agentSelector(), question: input.longText().describe('what to ask')}),
    output: agentRecord,
  }),
};

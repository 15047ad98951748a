import * as z from 'zod';
import {agentRecord, agentTypes} from '../records/agent.ts';
import {checkoutTypes} from '../records/checkout.ts';
import {diffRecord} from '../records/diff.ts';
import {landingModes} from '../records/landing.ts';
import {lineageReport} from '../records/lineage.ts';
import {machineRecord} from '../records/compute.ts';
import {heritageRecord, placementReasons} from '../records/node.ts';
import {roleRecord} from '../records/role.ts';
import {agentStates} from '../states.ts';
import {beadId} from './bead-inputs.ts';
import {forkNumber} from './forks.ts';
import * as input from './inputs.ts';
import {lineageFilters} from './lineage.ts';
import {operation} from './operation.ts';
import {spawnHooks} from './profiles.ts';

const MIB = 1024 * 1024;

const endingInput = () =>
  input.oneAgent().extend({
    wait_secs: z.number().min(0).max(600).default(10).describe('how long to wait before answering "accepted"'),
  });

const endingOutput = () => agentRecord().extend({stopped: z.boolean(), completed: z.boolean()});

const startModes = () => ({
  sync: input.flag('wait until the agent is ready (the default)'),
  async: input.flag('answer at once, while the agent is still starting'),
});

export const agentOperations = {
  'agent.new': operation({
    summary: 'Start an agent in a checkout of its own',
    details:
      'Past a `max_agents` ceiling the agent is queued as `pending`, and the command answers at once. ' +
      'A start that is merely slow answers with `starting` and a warning.',
    route: 'POST /agents',
    callers: 'operator',
    runsOn: 'node',
    command: {afterDashes: 'args'},
    input: () =>
      z.object({
        goal: input.longText().optional().describe('the first prompt; a command agent finds it in CACO_GOAL'),
        bead: beadId()
          .optional()
          .describe('a bead to claim and work on, which its landing closes; default goal: the bead'),
        type: z.enum(agentTypes).optional().describe("default: the profile's, the config's, or the first installed"),
        name: input.agentName().optional().describe('default: the first words of the goal'),
        profile: z
          .union([input.label(), z.array(input.label()).min(1).max(32)])
          .optional()
          .describe('a name, or several in order with commas between them; default: worker'),
        mixin: z.array(input.label()).max(32).optional().describe('a profile to lay over it; may be repeated'),
        profile_path: input.path().optional().describe('a profile file to use instead, such as a draft'),
        project: input
          .projectName()
          .optional()
          .describe("default: the current folder's repository, else the only project"),
        base: input.label().optional().describe('the branch to start from and work towards'),
        model: input.label().optional().describe("default: the profile's, else the agent CLI's own"),
        command: input.longText().optional().describe('shell text to run, for the type `command`'),
        env: input.variables().default({}).describe('a variable for the agent; may be repeated'),
        hooks: spawnHooks().optional().describe("EVENT=SHELL_TEXT, a hook to add to the profile's; may be repeated"),
        node: input.label().optional().describe('the node to run on; default: the best one that is eligible'),
        label: z
          .array(input.nodeName())
          .max(64)
          .optional()
          .describe('a label that its node must have; may be repeated'),
        compute: input
          .label()
          .optional()
          .describe('`local`, `default` or a provider, which makes a short-lived machine for it; default: local'),
        checkout_type: z
          .enum(checkoutTypes)
          .optional()
          .describe("how the checkout is made; default: the project's, the profile's, or clone"),
        pr: z.int().min(1, 'counts from 1').optional().describe('the pull request to work on, in a pr_branch checkout'),
        mode: z.enum(landingModes).optional().describe("how its work lands; default: the profile's or the project's"),
        orchestrate: input.flag('keep a goal, a plan and memory, and delegate to one worker at a time'),
        sandbox: input.flag('run it under bubblewrap, whatever its profile says'),
        ...startModes(),
        args: z
          .array(input.text(64 * 1024))
          .max(256)
          .default([])
          .describe("arguments for the agent's CLI"),
        id: input.agentId().nullish().meta({supplied: true}),
        placement_reason: z.enum(placementReasons).optional().meta({supplied: true}),
        heritage: heritageRecord().optional().meta({supplied: true}),
        machine: machineRecord().optional().meta({supplied: true}),
        reintegration: z
          .object({mode: z.enum(landingModes).optional()})
          .optional()
          .meta({supplied: true}),
        columns: z.int().min(10).max(1000).default(120).meta({supplied: true}),
        rows: z.int().min(3).max(1000).default(36).meta({supplied: true}),
        cwd: input.cwd(),
        environment: input.environment(),
      }),
    output: agentRecord,
  }),

  'agent.list': operation({
    summary: 'List agents',
    route: 'GET /agents',
    callers: 'anyone',
    runsOn: 'node',
    input: () =>
      z.object({
        all: input.flag('include discarded agents'),
        project: input.projectName().optional().describe('only this project'),
        state: z.enum(agentStates).optional().describe('only this state'),
      }),
    output: () => z.array(agentRecord()),
  }),

  'agent.status': operation({
    summary: "Show an agent's state and the reason for it",
    route: 'GET /agents/:agent',
    callers: 'anyone',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: () => input.oneAgent().extend(lineageFilters()),
    output: () => agentRecord().extend({...lineageReport().shape, role_status: roleRecord().optional()}),
  }),

  'agent.status.set': operation({
    summary: 'Say what an agent is doing',
    details: 'An agent with no hooks can report its activity this way. `asking` puts it under "Needs you".',
    route: 'POST /agents/:agent/status',
    callers: 'self',
    runsOn: 'agent_node',
    command: {positional: ['text']},
    input: () =>
      input.oneAgent().extend({
        text: input.text(1024).describe('a short note; empty text clears it'),
        activity: z.enum(['working', 'idle', 'asking']).optional().describe("the agent's activity from now on"),
      }),
    output: agentRecord,
  }),

  'agent.logs': operation({
    summary: "Print what an agent's terminal has shown",
    route: 'GET /agents/:agent/logs',
    callers: 'anyone',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: () =>
      input.oneAgent().extend({
        lines: z.int().min(1).max(100_000).default(10_000).describe('how many lines, from the end'),
        bootstrap: input.flag('print the start-up steps instead'),
        color: input.flag('keep the colours of the live terminal'),
        fork: forkNumber('that of this open fork'),
      }),
    output: () => z.object({text: z.string()}),
  }),

  'agent.diff': operation({
    summary: "Show an agent's changes, uncommitted and untracked work included",
    details: 'Work that has landed is left out.',
    route: 'GET /agents/:agent/diff',
    callers: 'anyone',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: () =>
      input.oneAgent().extend({
        friend: input.friend(),
        turn: z.int().min(1, 'counts from 1').optional().describe('only what this turn changed'),
        new: input.flag('only what has changed since you last looked'),
        path: input.path().optional().describe('only this file'),
        skip_huge: input.flag('leave a file of over 2,000 changed lines or 512 KiB out of the patch'),
        summary_only: input.flag('list the files and leave out the patch'),
        binary: input.flag('put binary files in the patch, for `git apply`'),
        max_diff_bytes: z
          .int()
          .min(0)
          .max(64 * MIB)
          .default(2 * MIB)
          .describe('cut the patch at this size'),
      }),
    output: diffRecord,
  }),

  'agent.attach': operation({
    summary: "Open an agent's terminal; Ctrl+Q or Ctrl+] leaves it",
    callers: 'operator',
    runsOn: 'client',
    command: {positional: ['agent']},
    input: () =>
      input.oneAgent().extend({
        raw: input.flag("attach with the host's own client, with no status line"),
        fork: forkNumber('that of this fork'),
      }),
    output: () => z.null(),
  }),

  'agent.pause': operation({
    summary: 'Freeze an agent and all its processes',
    route: 'POST /agents/:agent/pause',
    callers: 'operator',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: input.oneAgent,
    output: agentRecord,
  }),

  'agent.resume': operation({
    summary: 'Unpause an agent, or reopen the conversation of one that has ended',
    details: 'A `command` agent that has ended runs its command again, in the same checkout.',
    route: 'POST /agents/:agent/resume',
    callers: 'operator',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: () =>
      input.oneAgent().extend({
        env: input.variables().default({}).describe('change a variable of a relaunched agent; may be repeated'),
        ...startModes(),
      }),
    output: agentRecord,
  }),

  'agent.stop': operation({
    summary: 'End all processes of an agent, and keep its checkout',
    details: 'A stop that outlasts the wait goes on. It answers HTTP 202 with `stopped` and `completed` false.',
    route: 'POST /agents/:agent/stop',
    callers: 'self',
    runsOn: 'agent_node',
    destructive: true,
    command: {positional: ['agent']},
    input: endingInput,
    output: endingOutput,
  }),

  'agent.discard': operation({
    summary: 'Stop an agent and hide it; `agent restore` undoes this',
    route: 'POST /agents/:agent/discard',
    callers: 'operator',
    runsOn: 'agent_node',
    destructive: true,
    command: {positional: ['agent']},
    input: endingInput,
    output: endingOutput,
  }),

  'agent.restore': operation({
    summary: 'Bring back a discarded agent, stopped',
    details: 'A checkout that was deleted is rebuilt from its last checkpoint, also for an agent that has only ended.',
    route: 'POST /agents/:agent/restore',
    callers: 'operator',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: input.oneAgent,
    output: agentRecord,
  }),

  'agent.options': operation({
    summary: 'Say what a new agent could be, from this folder and environment',
    route: 'POST /agent-options',
    callers: 'operator',
    runsOn: 'node',
    command: false,
    repeatable: true,
    input: () =>
      z.object({
        project: input.projectName().optional(),
        profile: input.label().optional().describe('the one whose type is wanted'),
        cwd: input.cwd(),
        environment: input.environment(),
      }),
    output: () =>
      z.object({
        project: z.string().nullable(),
        base: z.string().nullable(),
        problem: z.string().nullable(),
        type: z.enum(agentTypes).nullable(),
        profile: z.string(),
        profiles: z.array(z.string()),
        /** The compute providers that config.yaml declares. */
        providers: z.array(z.string()),
        runtimes: z.array(
          z.object({type: z.enum(agentTypes), title: z.string(), installed: z.boolean(), install: z.string()}),
        ),
      }),
  }),

  'agent.terminal': operation({
    summary: "Give the command that attaches to an agent's terminal",
    route: 'GET /agents/:agent/terminal',
    callers: 'operator',
    runsOn: 'agent_node',
    command: false,
    input: () => input.oneAgent().extend({fork: forkNumber('that of this fork')}),
    output: () => {
      const command = z.object({program: z.string(), args: z.array(z.string())});
      return command.extend({raw: command.optional()});
    },
  }),

  'agent.report': operation({
    summary: "Take the payload of an agent CLI's hook",
    route: 'POST /agents/:agent/reports',
    callers: 'self',
    runsOn: 'agent_node',
    command: false,
    repeatable: true,
    input: () => input.oneAgent().extend({run: input.label(), at: z.iso.datetime(), payload: z.unknown()}),
    output: () => z.object({allow: z.literal(true)}).nullable(),
  }),
};

import * as z from 'zod';
import {agentRecord, agentTypes} from '../records/agent.ts';
import {decisionPointRecord, successionRecord} from '../records/decision-point.ts';
import {diffRecord} from '../records/diff.ts';
import {lineageTransitions} from '../records/lineage.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

/** As tools, they would take up the context of every agent. */
const rare = <Schema extends z.ZodType>(schema: Schema, description: string) =>
  schema.optional().meta({description, commandLineOnly: true});

/** The inputs of `agent status` that concern lineage. */
export const lineageFilters = () => ({
  lineage_filters: rare(z.boolean(), 'list the values by which its lineage can be filtered'),
  lineage_participant: rare(input.text(255).min(1), 'only lineage that involves this agent'),
  lineage_transition: rare(z.enum(lineageTransitions), 'only lineage of this kind'),
  lineage_source: rare(input.label(), 'only lineage from this source, such as operator or supervisor'),
  lineage_reason: rare(input.text(255).min(1), 'only lineage whose reason holds this text'),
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

const successionOptions = () => ({
  dry_run: input.flag('describe the plan, and change nothing'),
  goal: input.longText().optional().describe("the successor's goal, if it is to be another"),
  successor_name: input.agentName().optional().describe("default: the agent's name and a number"),
  ...successorOptions(),
});

const pointId = () => input.label().describe("such as turn-3; a turn's number or a commit's hash will do");

const namingAnAgent = {positional: ['agent'], agentFlags: ['agent-id']};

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

  'agent.wip-handoff': operation({
    summary: "Pass an agent's work, uncommitted files included, to a successor",
    details:
      'The agent is stopped, and keeps its checkout. The successor starts in a copy of its files, ' +
      'with its goal and a short, redacted brief, and may be of another vendor.',
    route: 'POST /agents/:agent/handoff',
    callers: 'operator',
    runsOn: 'agent_node',
    destructive: true,
    command: namingAnAgent,
    input: () =>
      z.object({
        ...input.agentSelector(),
        keep_running: input.flag('do not stop the agent'),
        node: input.nodeName().optional().describe("the successor's node, if it is to be another"),
        compute: input.label().optional().describe("`local` or a provider, if the successor's is to be another"),
        ...successionOptions(),
      }),
    output: successionRecord,
  }),

  'decision-point.list': operation({
    summary: "List the turns, commits and captures that an agent's work can be rewound to",
    route: 'GET /agents/:agent/decision-points',
    callers: 'self',
    runsOn: 'agent_node',
    command: namingAnAgent,
    input: () =>
      z.object({
        ...input.agentSelector(),
        decision_point_id: pointId().optional().describe('only this one, with its excerpts'),
        limit: z.int().min(1).max(1000).default(50).describe('how many, from the latest'),
        summary_only: input.flag('leave out the excerpts of the diff and the session'),
      }),
    output: () => z.array(decisionPointRecord()),
  }),

  'decision-point.diff': operation({
    summary: 'Show what a turn or a commit changed, or all the work at a capture',
    details: 'Unlike the excerpt in the list, it is not redacted. The patch is cut at 2 MiB.',
    route: 'GET /agents/:agent/decision-points/diff',
    callers: 'operator',
    runsOn: 'agent_node',
    command: namingAnAgent,
    input: () =>
      z.object({
        ...input.agentSelector(),
        decision_point_id: pointId(),
        skip_huge: input.flag('leave a file of over 2,000 changed lines or 512 KiB out of the patch'),
      }),
    output: diffRecord,
  }),

  'decision-point.capture': operation({
    summary: "Keep an agent's files as they are now, to rewind to later",
    route: 'POST /agents/:agent/decision-points',
    callers: 'self',
    runsOn: 'agent_node',
    command: namingAnAgent,
    input: () => z.object({...input.agentSelector(), note: input.text(1024).optional().describe('what to know it by')}),
    output: decisionPointRecord,
  }),

  'decision-point.rewind': operation({
    summary: 'Start a successor with the files that an agent had at a decision point',
    details:
      'The agent and its checkout are left as they are. ' +
      'The successor gets its goal and a short, redacted brief, and may be of another vendor.',
    route: 'POST /agents/:agent/rewind',
    callers: 'operator',
    runsOn: 'agent_node',
    command: namingAnAgent,
    input: () => z.object({...input.agentSelector(), decision_point_id: pointId(), ...successionOptions()}),
    output: successionRecord,
  }),
};

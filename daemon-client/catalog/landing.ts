import * as z from 'zod';
import {changesRecord} from '../records/agent.ts';
import {conflictRecord, landingModes, landingRecord} from '../records/landing.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

const mode = () => z.enum(landingModes).optional().describe("default: the spawn's, the profile's or the project's");

const waiting = () => ({
  wait: input.flag('wait for the outcome, and fail if the work is rejected'),
  wait_secs: z.number().min(0).max(86_400).default(3600).describe('how long `--wait` waits'),
});

const oneLanding = () =>
  z.object({landing: input.label().describe("the landing's ID, or an agent for its latest"), cwd: input.cwd()});

const asking = (name: string, summary: string) =>
  operation({
    summary,
    details:
      "The agent's commits are squashed onto the target branch and checked there first. A conflict or a failed check " +
      'goes back to the agent as a message. Work that is not committed is refused, unless `--commit` is given.',
    route: `POST /agents/:agent/${name}`,
    callers: 'self',
    runsOn: 'project_home',
    command: {positional: ['agent']},
    input: () =>
      z.object({
        ...input.agentSelector(),
        friend: input.friend(),
        mode: mode(),
        commit: input.flag('first commit the work that is not committed'),
        message: input.longText().optional().describe("the commit message; default: from the agent's commits and goal"),
        ...waiting(),
      }),
    output: landingRecord,
  });

const steering = <Input extends z.ZodObject>(name: string, summary: string, fields: () => Input) =>
  operation({
    summary,
    route: `POST /landings/:landing/${name}`,
    callers: 'operator',
    runsOn: 'project_home',
    command: {positional: ['landing']},
    input: fields,
    output: landingRecord,
  });

export const landingOperations = {
  'agent.complete': asking('complete', "Land an agent's work, and then end the agent"),
  'agent.reintegrate': asking('reintegrate', "Land an agent's work, and keep the agent"),

  'agent.conflicts': operation({
    summary: 'List the work that would not merge: between live agents, and with the target branch',
    details: 'It takes fresh checkpoints first, so work that is not committed counts.',
    route: 'GET /conflicts',
    callers: 'anyone',
    runsOn: 'project_home',
    input: () => z.object({project: input.projectName().optional().describe('only this project')}),
    output: () => z.array(conflictRecord()),
  }),

  'landing.plan': operation({
    summary: "Say what landing an agent's work would do, and do nothing",
    route: 'GET /agents/:agent/landing-plan',
    callers: 'self',
    runsOn: 'project_home',
    command: {positional: ['agent']},
    input: () => z.object({...input.agentSelector(), friend: input.friend(), mode: mode()}),
    output: () =>
      z.object({
        mode: z.enum(landingModes),
        target: z.string(),
        changes: changesRecord(),
        uncommitted: z.array(z.string()),
        /** The commands that would run on the result, in order. */
        checks: z.array(z.object({name: z.string(), command: z.string()})),
        /** The repository's own check is among them, and nothing lands until the project is trusted. */
        needs_trust: z.boolean(),
        /** A rebase, merge or the like is unfinished there, and an order would be refused. */
        is_busy: z.boolean(),
        warnings: z.array(z.string()),
      }),
  }),

  'landing.list': operation({
    summary: 'List the merge queues in their order, and then the latest results',
    route: 'GET /landings',
    callers: 'anyone',
    runsOn: 'project_home',
    input: () =>
      z.object({
        project: input.projectName().optional().describe('only this project'),
        limit: z.int().min(0).max(10_000).default(50).describe('how many results'),
      }),
    output: () => z.array(landingRecord()),
  }),

  'landing.log': operation({
    summary: "Print what a landing's checks have printed so far",
    route: 'GET /landings/:landing/log',
    callers: 'anyone',
    runsOn: 'project_home',
    command: {positional: ['landing']},
    input: oneLanding,
    output: () => z.object({text: z.string()}),
  }),

  'landing.approve': steering('approve', 'Let a landing that an agent asked for go ahead', oneLanding),
  'landing.cancel': steering('cancel', 'Take a landing out of its queue, and end its checks', oneLanding),
  'landing.retry': steering(
    'retry',
    'Queue a rejected or cancelled landing again; after a conflict or a failed check, with the latest commit',
    () => oneLanding().extend(waiting()),
  ),
  'landing.move': steering('move', 'Give a landing another place in its queue', () =>
    oneLanding().extend({
      position: z.int().min(1, 'counts from 1').describe('its new place; one that is being checked stays first'),
    }),
  ),
};

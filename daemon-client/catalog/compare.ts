import * as z from 'zod';
import {agentRecord} from '../records/agent.ts';
import {changedFileRecord} from '../records/diff.ts';
import {agentOperations} from './agents.ts';
import * as input from './inputs.ts';
import {landingOperations} from './landing.ts';
import {operation} from './operation.ts';

export const MOST_CONTENDERS = 8;

const contenders = () =>
  z.object({
    ...input.agentSelector(),
    with: input.text(4096).optional().describe('other agents in place of its rivals, with commas between them'),
  });

function comparison() {
  const file = changedFileRecord().pick({path: true, status: true, added: true, removed: true});
  return z.array(agentRecord().extend({files: z.array(file)}));
}

export const compareOperations = {
  'compare.start': operation({
    summary: 'Give one goal to several agents, as rivals',
    details: 'It answers at once, while they are starting. If one cannot be ordered, none is.',
    route: 'POST /comparisons',
    callers: 'operator',
    runsOn: 'node',
    input: () =>
      z.object({
        goal: input.longText().describe('the first prompt of each'),
        type: z
          .array(input.label())
          .max(MOST_CONTENDERS)
          .describe('TYPE or TYPE:MODEL, or several with commas between them; may be repeated'),
        name: input
          .agentName()
          .optional()
          .describe('what follows the type in each name; default: the first words of the goal'),
        ...agentOperations['agent.new'].input().pick({
          ...{profile: true, mixin: true, project: true, base: true, checkout_type: true, mode: true, env: true},
          ...{columns: true, rows: true, cwd: true, environment: true},
        }).shape,
      }),
    output: () => z.array(agentRecord()),
  }),

  'compare.show': operation({
    summary: 'Set the changes, checks and cost of an agent beside those of its rivals',
    details: 'It takes fresh checkpoints first, so work that is not committed counts.',
    route: 'GET /agents/:agent/comparison',
    callers: 'anyone',
    runsOn: 'project_home',
    command: {positional: ['agent']},
    input: contenders,
    output: comparison,
  }),

  'compare.check': operation({
    summary: "Run the landing's checks on the work of an agent and of each rival, and land nothing",
    route: 'POST /agents/:agent/comparison/check',
    callers: 'operator',
    runsOn: 'project_home',
    command: {positional: ['agent']},
    input: () => contenders().extend({async: input.flag('answer at once, while the checks still run')}),
    output: comparison,
  }),

  'compare.log': operation({
    summary: "Print what `compare check` has printed for an agent's work",
    route: 'GET /agents/:agent/comparison/log',
    callers: 'anyone',
    runsOn: 'project_home',
    command: {positional: ['agent']},
    input: input.oneAgent,
    output: () => z.object({text: z.string()}),
  }),

  'compare.land': operation({
    summary: "Land an agent's work and end it, then discard its rivals",
    details: 'The rivals go on until the work has landed, and `caco agent restore` brings one back.',
    route: 'POST /agents/:agent/comparison/land',
    callers: 'operator',
    runsOn: 'project_home',
    destructive: true,
    command: {positional: ['agent']},
    input: () => landingOperations['agent.complete'].input().omit({friend: true}),
    output: landingOperations['agent.complete'].output,
  }),
};

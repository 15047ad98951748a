import * as z from 'zod';
import {allowRuleRecord, choiceRecord} from '../records/choice.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

const onlyProject = () => input.projectName().optional().describe('only this project');

export const choiceOperations = {
  'choices.list': operation({
    summary: 'List what waits for your answer, oldest first',
    route: 'GET /choices',
    callers: 'anyone',
    runsOn: 'node',
    input: () => z.object({project: onlyProject(), all: input.flag('include the last 200 that are closed')}),
    output: () => z.array(choiceRecord()),
  }),

  'choices.resolve': operation({
    summary: 'Answer a choice',
    details:
      'One that was answered elsewhere, or that the agent no longer asks, is refused. ' +
      'In a terminal, given no answer, it shows the question and asks for one.',
    route: 'POST /choices/:choice/resolve',
    callers: 'operator',
    runsOn: 'agent_node',
    command: {positional: ['choice']},
    input: () =>
      z.object({
        choice: input.label().describe("the choice's ID, or a unique prefix"),
        option: z.int().min(1, 'counts from 1').optional().describe('the number of an option, from 1'),
        text: input.longText().optional().describe('an answer of your own, where the choice takes one'),
      }),
    output: choiceRecord,
  }),

  'choices.ask': operation({
    summary: "Put an agent's question in the inbox",
    details: 'The answer comes back to the agent as a message.',
    route: 'POST /agents/:agent/choices',
    callers: 'self',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: () =>
      z.object({
        ...input.agentSelector(),
        question: input.longText().describe('what to ask'),
        option: z
          .array(input.text(255).min(1, 'must not be empty'))
          .max(20)
          .default([])
          .describe('an answer to offer; may be repeated'),
      }),
    output: choiceRecord,
  }),

  'choices.rules': operation({
    summary: 'List the commands that are always allowed',
    route: 'GET /allow-rules',
    callers: 'anyone',
    runsOn: 'project_home',
    input: () => z.object({project: onlyProject()}),
    output: () => z.array(allowRuleRecord()),
  }),

  'choices.revoke': operation({
    summary: 'Ask again for a command that was always allowed',
    route: 'DELETE /allow-rules/:rule',
    callers: 'operator',
    runsOn: 'project_home',
    command: {positional: ['rule']},
    input: () => z.object({rule: input.label().describe("the rule's ID")}),
    output: allowRuleRecord,
  }),
};

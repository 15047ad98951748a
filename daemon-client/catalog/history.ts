import * as z from 'zod';
import {hitRecord, recordingPage, searchSources} from '../records/history.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

/** As inputs of a tool, they would take up the context of every agent. */
const rare = (description: string) => ({description, commandLineOnly: true});

const runNumber = () => z.int().min(1, 'counts from 1').optional().describe('only this run');

export const historyOperations = {
  search: operation({
    summary: 'Find text in the goals, logs and transcripts of all agents',
    route: 'GET /search',
    callers: 'anyone',
    runsOn: 'node',
    command: {positional: ['text']},
    input: () =>
      z.object({
        text: input
          .text(1024)
          .refine((text) => text.trim() !== '', 'must not be empty')
          .refine((text) => !/[\r\n]/.test(text), 'must be one line')
          .describe('taken literally, in any letter case'),
        ...input.optionalAgent('default: all'),
        project: input.projectName().optional().meta(rare('only the agents of this project')),
        source: z.enum(searchSources).optional().meta(rare('only there')),
        regex: z.boolean().optional().meta(rare('take the text for a JavaScript regular expression')),
        case_sensitive: z.boolean().optional().meta(rare('mind letter case')),
        context: z.int().min(0).max(20).default(0).meta(rare('how many lines to add on each side of a hit')),
        limit: z.int().min(1).max(1000).default(50).describe('how many hits'),
      }),
    output: () => z.array(hitRecord()),
  }),

  'agent.replay': operation({
    summary: "Play an agent's recorded terminal, or export it as asciicast",
    details: 'An agent whose terminal was not recorded has its transcript played instead.',
    callers: 'operator',
    runsOn: 'client',
    command: {positional: ['agent']},
    input: () =>
      z.object({
        ...input.agentSelector(),
        run: runNumber(),
        speed: z.number().min(0.25).max(64).default(1).describe('how many times as fast to play'),
        idle_secs: z.number().min(0).max(86_400).default(2).describe('shorten longer pauses to this; 0 keeps them'),
        export: input.path().optional().describe('write an asciicast v2 file instead, or print it with -'),
        force: input.flag('write over the file if it exists'),
      }),
    output: () =>
      z
        .object({
          file: z.string().nullable(),
          /** The asciicast itself, if no file was named. */
          text: z.string().nullable(),
          source: recordingPage().shape.source,
          duration_secs: z.number(),
          lacks_start: z.boolean(),
        })
        .nullable(),
  }),

  'agent.recording': operation({
    summary: "Give one page of an agent's recording",
    route: 'GET /agents/:agent/recording',
    callers: 'operator',
    runsOn: 'agent_node',
    command: false,
    input: () =>
      z.object({
        ...input.agentSelector(),
        run: runNumber(),
        after: input.label().optional().describe('the `next` of the page before'),
      }),
    output: recordingPage,
  }),
};

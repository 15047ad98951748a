import * as z from 'zod';
import {suggestionRecord, suggestionRunRecord, suggestionSetRecord} from '../records/suggestion.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

export const MOST_SUGGESTIONS = 20;
export const LONGEST_SCRIPT_BYTES = 64 * 1024;

const request = () =>
  z.object({
    n: z
      .int()
      .min(1, 'must be at least 1')
      .max(MOST_SUGGESTIONS, `must be at most ${MOST_SUGGESTIONS}`)
      .optional()
      .describe('at most so many; default: `suggest.default_n`'),
    prompt: input.text(8192).optional().describe('what you want suggestions about'),
    scope: input
      .label()
      .optional()
      .describe('what the suggestions are drawn from: global (the default), project, project:NAME, node or node:NAME'),
    project: input.projectName().optional().describe('the same as `--scope` project:NAME'),
    cwd: input.cwd(),
    environment: input.environment(),
  });

const set = () => input.label().describe("a set's UUID, a unique prefix of it, or `latest`");
const oneItem = () =>
  z.object({set: set(), item: input.label().describe("an item's UUID, a unique prefix of it, or its number")});
const onAnItem = {callers: 'operator', runsOn: 'node', command: {positional: ['set', 'item'] as string[]}} as const;

const runWithOutput = () => z.object({text: z.string(), run: suggestionRunRecord()});

const contextRecord = () =>
  z.object({scope: z.string(), model: z.string().nullable(), system: z.string(), prompt: z.string()});

export const suggestOperations = {
  suggest: operation({
    summary: 'Suggest what to do next, and run nothing',
    details: 'In a terminal it opens the picker. With no model configured, plain rules make the suggestions.',
    callers: 'operator',
    runsOn: 'client',
    input: () => request().extend({show_context: input.flag('print what a model would be sent, and send nothing')}),
    output: () => z.union([suggestionSetRecord(), contextRecord()]).nullable(),
  }),

  'suggest.generate': operation({
    summary: 'Make a set of suggestions, and open no picker',
    details: 'Closing the connection cancels it.',
    route: 'POST /suggest',
    callers: 'operator',
    runsOn: 'node',
    input: request,
    output: suggestionSetRecord,
  }),

  'suggest.context': operation({
    summary: 'Give what a model would be sent',
    route: 'POST /suggest/context',
    callers: 'operator',
    runsOn: 'node',
    command: false,
    repeatable: true,
    input: request,
    output: contextRecord,
  }),

  'suggest.list': operation({
    summary: 'List the sets of suggestions, newest first',
    route: 'GET /suggest',
    callers: 'operator',
    runsOn: 'node',
    input: () => z.object({limit: z.int().min(1).max(1000).default(20).describe('how many sets')}),
    output: () => z.array(suggestionSetRecord()),
  }),

  'suggest.show': operation({
    summary: 'Show a set, with the reason and the command of each item',
    route: 'GET /suggest/:set',
    callers: 'operator',
    runsOn: 'node',
    command: {positional: ['set']},
    input: () => z.object({set: set().default('latest')}),
    output: suggestionSetRecord,
  }),

  'suggest.resume': operation({
    summary: 'Open the picker on an earlier set, and ask no model',
    details: 'Outside a terminal it prints the set.',
    callers: 'operator',
    runsOn: 'client',
    command: {positional: ['set']},
    input: () => z.object({set: set().default('latest')}),
    output: () => suggestionSetRecord().nullable(),
  }),

  'suggest.run': operation({
    summary: 'Run one suggestion, in a tmux session of its own',
    details: 'It answers once the run has started. With `--wait`, a run that does not succeed is an error.',
    route: 'POST /suggest/:set/items/:item/run',
    ...onAnItem,
    destructive: true,
    input: () =>
      oneItem().extend({
        wait: input.flag('answer when it has ended'),
        columns: z.int().min(20).max(1000).default(120).meta({supplied: true}),
        rows: z.int().min(3).max(500).default(32).meta({supplied: true}),
        environment: input.environment(),
      }),
    output: suggestionRunRecord,
  }),

  'suggest.logs': operation({
    summary: "Print the output of a suggestion's run",
    route: 'GET /suggest/:set/items/:item/logs',
    ...onAnItem,
    input: () =>
      oneItem().extend({
        run: z.int().min(1).optional().describe('which of its runs; default: the last'),
        color: input.flag('keep the colours'),
      }),
    output: runWithOutput,
  }),

  'suggest.attach': operation({
    summary: "Watch a suggestion's run and type into it; Ctrl+Q or Ctrl+] leaves it",
    ...onAnItem,
    runsOn: 'client',
    input: oneItem,
    output: runWithOutput,
  }),

  'suggest.terminal': operation({
    summary: "Give the command that attaches to a suggestion's run",
    route: 'GET /suggest/:set/items/:item/terminal',
    ...onAnItem,
    command: false,
    input: oneItem,
    output: () => z.object({program: z.string(), args: z.array(z.string())}),
  }),

  'suggest.cancel': operation({
    summary: "End a suggestion's run and all its processes",
    route: 'POST /suggest/:set/items/:item/cancel',
    ...onAnItem,
    destructive: true,
    input: oneItem,
    output: suggestionRunRecord,
  }),

  'suggest.dismiss': operation({
    summary: 'Set a suggestion aside',
    route: 'POST /suggest/:set/items/:item/dismiss',
    ...onAnItem,
    input: () => oneItem().extend({undo: input.flag('bring it back')}),
    output: suggestionRecord,
  }),

  'suggest.edit': operation({
    summary: 'Add a changed copy of a suggestion to its set, and run nothing',
    route: 'POST /suggest/:set/items/:item/edit',
    ...onAnItem,
    input: () => oneItem().extend({script: input.longText().describe('the command, as shell text')}),
    output: suggestionRecord,
  }),

  'suggest.check': operation({
    summary: 'Say whether the deny list refuses some shell text, and run nothing',
    route: 'POST /suggest/check',
    callers: 'operator',
    runsOn: 'node',
    repeatable: true,
    command: {
      file: {
        flag: 'file',
        into: 'script',
        maxBytes: LONGEST_SCRIPT_BYTES,
        description: 'read the text from a file, or from standard input with -',
      },
    },
    input: () =>
      z.object({
        script: input.text(LONGEST_SCRIPT_BYTES).describe('the shell text'),
        cwd: input.cwd(),
      }),
    output: () => z.object({denied: z.boolean(), reason: z.string().nullable()}),
  }),
};

import * as z from 'zod';
import {
  beadDetailRecord,
  beadRecord,
  beadStatuses,
  cardRecord,
  markedBeadRecord,
  noteKinds,
  queueRecord,
  testResults,
} from '../records/bead.ts';
import * as bead from './bead-inputs.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

const common = {callers: 'anyone', runsOn: 'project_home'} as const;

const labels = (description: string) => z.array(bead.label()).max(bead.MOST_LABELS).default([]).describe(description);
const beads = (description: string) =>
  z.array(bead.beadId()).max(bead.MOST_DEPENDENCIES).default([]).describe(description);
/** Lists show it as `P1`. */
const priority = () => {
  const written = z.string().regex(/^p?[0-4]$/i, 'must be from 0 to 4');
  return z.union([bead.priority(), written.transform((text) => Number(text.slice(-1)))], 'must be from 0 to 4');
};
const force = (description: string) => input.flag(`${description} (operator only)`);

const filters = () => ({
  ...bead.projectScope(),
  queue: bead.boardName().optional().describe('only this queue'),
  label: bead.label().optional().describe('only beads with this label'),
});

const descriptionFile = {
  flag: 'file',
  into: 'description',
  maxBytes: 64 * 1024,
  description: 'take the description from a file, or from standard input for `-`',
};

export const beadOperations = {
  'bd.create': operation({
    ...common,
    summary: 'Write down a piece of work',
    route: 'POST /beads',
    command: {file: descriptionFile},
    input: () =>
      z.object({
        title: bead.title().describe('one line'),
        description: bead.description().default('').describe('what is to be done, in up to 64 KiB'),
        queue: bead.boardName().optional().describe("default: the board's `default_queue`"),
        priority: priority().default(2).describe('from 0, the most urgent, to 4'),
        label: labels('a label; may be repeated'),
        depends_on: beads('a bead that must close first; may be repeated'),
        ...bead.projectScope(),
      }),
    output: beadRecord,
  }),

  'bd.list': operation({
    ...common,
    summary: 'List beads, most urgent first and closed ones last',
    route: 'GET /beads',
    input: () =>
      z.object({
        ...filters(),
        status: z.enum(beadStatuses).optional().describe('only this status'),
        assignee: bead.label().optional().describe('only those of this holder'),
        search: input.text(500).optional().describe('only those with this text in their ID, title or labels'),
        limit: z.int().min(1).optional().describe('how many; default: all'),
      }),
    output: () => z.array(beadRecord()),
  }),

  'bd.ready': operation({
    ...common,
    summary: 'List the beads that nobody holds and nothing blocks, most urgent first',
    route: 'GET /ready-beads',
    input: () => z.object({...filters(), limit: z.int().min(1).default(50).describe('how many')}),
    output: () => z.array(beadRecord()),
  }),

  'bd.show': operation({
    ...common,
    summary: 'Show a bead, its history, and where it may go',
    route: 'GET /beads/:bead',
    command: {positional: ['bead']},
    input: () => z.object(bead.beadSelector()),
    output: beadDetailRecord,
  }),

  'bd.update': operation({
    ...common,
    summary: "Change a bead's title, description, priority, labels or dependencies",
    route: 'POST /beads/:bead',
    command: {positional: ['bead'], file: descriptionFile},
    input: () =>
      z.object({
        ...bead.beadSelector(),
        title: bead.title().optional().describe('one line'),
        description: bead.description().optional().describe('it takes the place of the old one'),
        priority: priority().optional().describe('from 0, the most urgent, to 4'),
        label: labels('a label to add; may be repeated'),
        remove_label: labels('a label to take off; may be repeated'),
        depends_on: beads('a bead that must close first; may be repeated'),
        remove_dependency: beads('a bead that need not close first any more; may be repeated'),
        ...bead.claimant(),
      }),
    output: beadRecord,
  }),

  'bd.claim': operation({
    ...common,
    summary: 'Take a bead, so that nobody else works on it',
    details: 'Of many who claim one bead, one wins. Claiming a bead that you hold changes nothing.',
    route: 'POST /claims',
    command: {positional: ['bead']},
    input: () =>
      z.object({
        bead: bead.beadId().optional().describe('default: the most urgent that is ready'),
        queue: bead.boardName().optional().describe('without an ID: take it from this queue'),
        as: bead.claimant().as,
        force: force('take it from its holder, or although it is blocked'),
        ...bead.projectScope(),
      }),
    output: markedBeadRecord,
  }),

  'bd.assign': operation({
    summary: 'Give a bead to an agent, and tell it so',
    route: 'POST /beads/:bead/assign',
    callers: 'operator',
    runsOn: 'project_home',
    command: {positional: ['bead', 'agent']},
    input: () =>
      z.object({
        ...bead.beadSelector(),
        agent: input.agentSelector().agent,
        force: input.flag('take it from its holder, or although it is blocked'),
      }),
    output: markedBeadRecord,
  }),

  'bd.release': operation({
    ...common,
    summary: 'Give a bead back',
    details: 'The operator may release any claim. Its old holder can then no longer act on the bead.',
    route: 'POST /beads/:bead/release',
    command: {positional: ['bead']},
    input: () => z.object({...bead.beadSelector(), ...bead.claimant()}),
    output: beadRecord,
  }),

  'bd.move': operation({
    ...common,
    summary: 'Pass a bead to another queue',
    details: 'A refusal says what is missing. End your reply with the `marker` of a move that succeeds.',
    route: 'POST /beads/:bead/move',
    command: {positional: ['bead', 'queue']},
    input: () =>
      z.object({
        ...bead.beadSelector(),
        queue: bead.boardName().describe('where to; `back` is where it came from'),
        note: input.longText().optional().describe('why, for whoever gets it next'),
        commit: input.flag('first commit the work that is not committed'),
        force: force('pass over the allowed moves and their evidence'),
        ...bead.claimant(),
      }),
    output: markedBeadRecord,
  }),

  'bd.note': operation({
    ...common,
    summary: "Add a note to a bead's history: a remark, a plan, a test's result or an approval",
    details: "A test's result and an approval are about the bead's present commit, and lapse with the next.",
    route: 'POST /beads/:bead/notes',
    command: {
      positional: ['bead', 'text'],
      file: {...descriptionFile, into: 'text', description: 'take the text from a file, or standard input for `-`'},
    },
    input: () =>
      z.object({
        ...bead.beadSelector(),
        text: input.longText().describe('up to 64 KiB'),
        kind: z.enum(noteKinds).optional().describe('default: test with a result, else note'),
        result: z.enum(testResults).optional().describe('how the test went'),
        ...bead.claimant(),
      }),
    output: markedBeadRecord,
  }),

  'bd.close': operation({
    ...common,
    summary: 'Close a bead, and land nothing',
    route: 'POST /beads/:bead/close',
    command: {positional: ['bead']},
    input: () =>
      z.object({...bead.beadSelector(), reason: input.longText().optional().describe('why'), ...bead.claimant()}),
    output: markedBeadRecord,
  }),

  'bd.status': operation({
    ...common,
    summary: "Count a project's beads, by status and by queue",
    route: 'GET /board/status',
    input: () => z.object(bead.projectScope()),
    output: () =>
      z.object({
        project: z.string(),
        open: z.int(),
        in_progress: z.int(),
        closed: z.int(),
        ready: z.int(),
        blocked: z.int(),
        queues: z.array(queueRecord()),
        /** What is wrong with the board's settings. */
        problems: z.array(z.string()),
      }),
  }),

  'bd.board': operation({
    summary: 'Read a page of each queue, for the Board view',
    route: 'GET /board',
    callers: 'anyone',
    runsOn: 'project_home',
    command: false,
    input: () =>
      z.object({
        ...bead.projectScope(),
        search: input.text(500).optional().describe('only beads with this text in their ID, title or labels'),
        limit: z.int().min(1).max(500).default(50).describe('how many cards of each queue'),
        queue: bead.boardName().optional().describe('the queue whose page starts at `offset`'),
        offset: z.int().min(0).default(0),
      }),
    output: () =>
      z.object({
        project: z.string(),
        default_queue: z.string(),
        columns: z.array(queueRecord().extend({offset: z.int(), cards: z.array(cardRecord())})),
        problems: z.array(z.string()),
      }),
  }),
};

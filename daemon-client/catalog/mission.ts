import * as z from 'zod';
import {LONGEST_PROMPT_BYTES} from '../prompt-origin.ts';
import {agentRecord} from '../records/agent.ts';
import {LONGEST_MISSION_TEXT, missionFiles, missionStatusRecord, missionTextRecord} from '../records/mission.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

const MIB = 1024 * 1024;
const LONGEST_NOTE = 300;

const common = {callers: 'self', runsOn: 'agent_node'} as const;
const command = {positional: ['agent']};

/** pi's extension has the agent's token, and sets `by_user` for a command that the operator has typed. */
const switchInput = () => input.oneAgent().extend({by_user: z.boolean().optional().meta({supplied: true})});

export const missionOperations = {
  'agi.on': operation({
    ...common,
    summary: 'Make an agent an orchestrator, or resume a run that you stopped',
    route: 'POST /agents/:agent/mission/on',
    command,
    input: switchInput,
    output: agentRecord,
  }),

  'agi.off': operation({
    ...common,
    summary: 'Take an agent out of orchestrator mode, and keep its files',
    route: 'POST /agents/:agent/mission/off',
    command,
    input: switchInput,
    output: agentRecord,
  }),

  'agi.status': operation({
    ...common,
    summary: "Show an orchestrator's mode, goal, plan, memory and notes",
    route: 'GET /agents/:agent/mission',
    command,
    input: input.oneAgent,
    output: missionStatusRecord,
  }),

  'agi.edit': operation({
    ...common,
    summary: "Replace an orchestrator's goal, plan or memory index",
    route: 'POST /agents/:agent/mission/files',
    command: {
      ...command,
      file: {
        flag: 'from',
        into: 'text',
        maxBytes: LONGEST_MISSION_TEXT,
        description: 'take the text from a file, or from standard input for `-`',
      },
    },
    input: () =>
      input.oneAgent().extend({
        file: z.enum(missionFiles).describe('which one'),
        text: input.anyText(LONGEST_MISSION_TEXT).describe('all of its new text, of up to 256 KiB'),
        version: input.label().optional().describe('as `agi status` gave it; refuse if the file has changed since'),
      }),
    output: missionTextRecord,
  }),

  'agi.context': operation({
    ...common,
    summary: 'Print what an orchestrator is told on an ordinary turn',
    route: 'GET /agents/:agent/mission/context',
    command,
    input: input.oneAgent,
    /** `text` is the other two together. */
    output: () => z.object({text: z.string(), guidance: z.string(), digest: z.string()}),
  }),

  'agi.request': operation({
    ...common,
    summary: "Take an orchestrator's prompt: journal it if the operator typed it, and give the context for its turn",
    route: 'POST /agents/:agent/mission/requests',
    command: false,
    repeatable: true,
    maxBodyBytes: 64 * MIB,
    input: () =>
      input.oneAgent().extend({
        text: input.anyText(LONGEST_PROMPT_BYTES),
        /** When it was typed. The same text and time are journalled once. */
        at: z.iso.datetime().optional(),
      }),
    /** There is no context for a wake, or outside the mode. */
    output: () => z.object({is_user_turn: z.boolean(), context: z.string().nullable()}),
  }),

  'agi.note': operation({
    ...common,
    summary: 'Tell the operator how the work is going, in one short line',
    details: 'A turn may have one note. Notes are never put in your context.',
    route: 'POST /agents/:agent/mission/notes',
    command,
    input: () =>
      input.oneAgent().extend({
        text: z
          .string()
          .max(LONGEST_NOTE, `is longer than the limit of ${LONGEST_NOTE} characters`)
          .refine((text) => text.trim() !== '', 'must not be empty')
          .describe('the note'),
      }),
    output: () => z.object({noted: z.literal(true)}),
  }),

  'agi.archive': operation({
    ...common,
    summary: 'Move goal.md, plan.md and notes/ into .pi/agi/archive/, when a goal is met or given up',
    details: "Memory, the journal and the workers' records stay where they are.",
    route: 'POST /agents/:agent/mission/archive',
    command,
    input: input.oneAgent,
    /** `folder` is null if there was nothing to archive. */
    output: () => z.object({folder: z.string().nullable(), archived: z.array(z.string())}),
  }),
};

import * as z from 'zod';
import {messageRecord} from '../records/message.ts';
import {checkpointRecord, commentRecord} from '../records/review.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

/** The cockpit names the version that it shows, which may be older than the agent's files. */
const shown = () =>
  z
    .string()
    .regex(/^[\da-f]{40,64}$/, 'must be the `checkpoint` or `base_commit` of a diff')
    .meta({supplied: true});

const commentText = () => input.text(8 * 1024).refine((text) => text.trim() !== '', 'must not be empty');

export const reviewOperations = {
  'agent.checkpoints': operation({
    summary: "List an agent's checkpoints: one for each turn, and for each end of a run",
    route: 'GET /agents/:agent/checkpoints',
    callers: 'anyone',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: input.oneAgent,
    output: () => z.array(checkpointRecord()),
  }),

  'review.seen': operation({
    summary: "Mark an agent's changed files as seen",
    details:
      'A mark lasts until the file changes again. Marking every file also sets the point from which `agent diff --new` counts.',
    route: 'POST /agents/:agent/seen',
    callers: 'operator',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    repeatable: true,
    input: () =>
      input.oneAgent().extend({
        path: z.array(input.path()).max(1000).default([]).describe('a file; may be repeated; default: every file'),
        undo: input.flag('take the marks off'),
        version: shown().optional(),
      }),
    output: () => z.object({seen: z.array(z.string()), unseen: z.array(z.string())}),
  }),

  'review.looked': operation({
    summary: 'Record the checkpoint that the operator last looked at',
    route: 'POST /agents/:agent/looked',
    callers: 'operator',
    runsOn: 'agent_node',
    command: false,
    repeatable: true,
    input: () => input.oneAgent().extend({version: shown()}),
    output: () => z.null(),
  }),

  'review.comment': operation({
    summary: "Comment on a line of an agent's work",
    details: 'Comments wait until `review send`. An agent may have 100 of them, each of up to 8 KiB.',
    route: 'POST /agents/:agent/comments',
    callers: 'operator',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: () =>
      input.oneAgent().extend({
        path: input.path().describe('the file, as the diff names it'),
        line: z.int().min(1, 'counts from 1').describe('the number of the line'),
        side: z.enum(['new', 'old']).default('new').describe('`old` is for a line that was removed'),
        body: commentText().describe('the comment'),
        version: shown().optional(),
      }),
    output: commentRecord,
  }),

  'review.list': operation({
    summary: 'List the comments that wait to be sent to an agent',
    route: 'GET /agents/:agent/comments',
    callers: 'operator',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: input.oneAgent,
    output: () => z.array(commentRecord()),
  }),

  'review.remove': operation({
    summary: 'Delete a comment that has not been sent',
    route: 'DELETE /comments/:comment',
    callers: 'operator',
    runsOn: 'agent_node',
    command: {positional: ['comment']},
    input: () =>
      z.object({
        comment: input.label().describe("the comment's ID"),
        agent: input.optionalAgent('needed for one on another node').agent,
      }),
    output: commentRecord,
  }),

  'review.send': operation({
    summary: 'Send the waiting comments to an agent, as one message',
    details: 'If the agent has ended, the comments are kept until you resume it and send them again.',
    route: 'POST /agents/:agent/review',
    callers: 'operator',
    runsOn: 'agent_node',
    command: {positional: ['agent']},
    input: () => input.oneAgent().extend({body: commentText().optional().describe('a remark on the whole change')}),
    output: messageRecord,
  }),
};

import * as z from 'zod';
import {agentRecord} from '../records/agent.ts';
import * as input from './inputs.ts';
import {operation} from './operation.ts';

export const borrowingOperations = {
  'agent.register': operation({
    summary: 'Borrow a tmux or Herdr pane of your own as an agent',
    details:
      "The git checkout that the pane is in becomes the agent's. Caco shows both, and passes on messages and answers. " +
      'Stopping the agent leaves the pane, its processes and the checkout alone.',
    route: 'POST /agents/register',
    callers: 'operator',
    runsOn: 'node',
    command: {positional: ['pane']},
    input: () =>
      z.object({
        pane: input
          .label()
          .optional()
          .describe("tmux's %3 or work:0.1, or Herdr's w1:p2; default: the pane you are in"),
        host: z.enum(['tmux', 'herdr']).optional().describe("default: it follows from the pane's ID"),
        server: input
          .path()
          .optional()
          .describe(
            'a socket, a Herdr session or a name for `tmux -L`; default: the one you are in, else the default one',
          ),
        type: z
          .enum(['claude', 'codex', 'pi', 'gemini', 'command'])
          .optional()
          .describe('default: the agent CLI that runs there, else command'),
        name: input.agentName().optional().describe('default: the first words of the goal'),
        goal: input.longText().optional().describe('what it is doing; this is shown, and not sent'),
        base: input.label().optional().describe("the branch that its diff is against; default: the project's target"),
        cwd: input.cwd(),
        environment: input.environment(),
      }),
    output: agentRecord,
  }),

  'agent.join': operation({
    summary: 'Take in a pi that Caco did not start, as a borrowed agent that has a token',
    details:
      "Caco's extension calls this. The same process, or one that continues the same conversation, is the same agent.",
    route: 'POST /agents/join',
    callers: 'operator',
    runsOn: 'node',
    command: false,
    // Its reply holds a token, which must not be stored.
    repeatable: true,
    input: () =>
      z.object({
        pid: z
          .int()
          .min(2)
          .max(2 ** 31 - 1),
        session_id: input.label(),
        orchestrate: input.flag("carry on the mission of this checkout's last guest"),
        args: z.array(input.path()).max(200).default([]).describe('arguments of pi that its workers get too'),
        cwd: input.cwd(),
        environment: input.environment(),
      }),
    output: () => z.object({agent: agentRecord(), run_id: z.string(), run_folder: z.string(), token: z.string()}),
  }),
};

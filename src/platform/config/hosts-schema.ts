import * as z from 'zod';

const multiplexer = () => z.enum(['tmux', 'herdr'], 'must be tmux or herdr');

const session = () =>
  z.string().regex(/^(?!\.\.?$|-)[\w.-]{1,64}$/, 'must be 1 to 64 letters, digits, dots, dashes or underscores');

/** `agents.runtime` */
export const hostsSchema = () =>
  z
    .object({
      multiplexer: multiplexer().default('tmux'),
      herdr: z.object({session: session().default('caco')}).prefault({}),
    })
    .prefault({});

/** A project's `agent_runtime` */
export const projectHostSchema = () => z.object({multiplexer: multiplexer().optional()}).prefault({});

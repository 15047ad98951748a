import * as z from 'zod';

const actions = () => z.array(z.object({action: z.enum(['notify_agent', 'shell', 'broadcast', 'speak'])})).optional();

/** What a project does when something happens to its repository. */
export const projectHooksSchema = () => z.object({checkout_updated: actions(), tag_pushed: actions()}).prefault({});

import * as z from 'zod';

export const projectRecord = () =>
  z.object({
    name: z.string(),
    remote: z.string(),
    /** The operator's own working folder, for a project that was registered from one. */
    path: z.string().nullable(),
    /** Its repository was a folder of this machine, and is no longer there. */
    is_missing: z.boolean(),
    source: z.enum(['registered', 'config']),
    trusted: z.boolean(),
    max_agents: z.int().nullable(),
    created_at: z.iso.datetime(),
  });
export type Project = z.infer<ReturnType<typeof projectRecord>>;

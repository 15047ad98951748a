import * as z from 'zod';

export const changedFileRecord = () =>
  z.object({
    path: z.string(),
    old_path: z.string().nullable(),
    status: z.enum(['added', 'modified', 'deleted', 'renamed']),
    added: z.int(),
    removed: z.int(),
    binary: z.boolean(),
  });
export type ChangedFile = z.infer<ReturnType<typeof changedFileRecord>>;

export const diffRecord = () =>
  z.object({
    files: z.array(changedFileRecord()),
    patch: z.string(),
    /** The exact bytes, where the patch is not UTF-8. */
    patch_base64: z.string().optional(),
    truncated: z.boolean(),
    base_commit: z.string(),
    checkpoint: z.string(),
  });
export type Diff = z.infer<ReturnType<typeof diffRecord>>;

import * as z from 'zod';

export const changedFileRecord = () =>
  z.object({
    path: z.string(),
    old_path: z.string().nullable(),
    status: z.enum(['added', 'modified', 'deleted', 'renamed']),
    added: z.int(),
    removed: z.int(),
    binary: z.boolean(),
    /** Its size before and after, where it is a file. */
    old_bytes: z.int().nullable(),
    bytes: z.int().nullable(),
    /** `skip_huge` has left it out of the patch. */
    skipped: z.boolean(),
    /** The operator has marked it, and it has not changed since. */
    seen: z.boolean(),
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

import * as z from 'zod';
import {redactUrls} from '../guard/redact.ts';

const GIT_KEY = /^[a-z][a-z\d-]*(\.[^\n\0]+)?\.[a-z][a-z\d-]*$/i;
/** These say what kind of repository it is, which follows from `checkout_type` and `git.sparse`. */
const LAYOUT_KEY = /^(core\.(bare|worktree|repositoryformatversion|sparsecheckout(cone)?)|extensions\..*)$/i;
const SECRET_KEY = /^credential\.|\.(extraheader|proxy)$|token|secret|pass/i;

const line = () =>
  z
    .string()
    .trim()
    .regex(/^[^\n\r\0]+$/, 'must be one line');
const gitValue = () => z.union([z.string().regex(/^[^\0]*$/), z.number(), z.boolean()]);

export const checkoutTypeSchema = () => z.enum(['clone', 'worktree', 'read_only_symlink', 'full', 'pr_branch']);

/** A folder of a repository, from its top. */
export const sparseFolder = () =>
  line()
    .transform((folder) => folder.replace(/^\.?\/+|\/+$/g, ''))
    .refine((folder) => /^[^*?[\\!"]+$/.test(folder), 'must be a folder, not a pattern')
    .refine((folder) => !/(^|\/)\.\.?(\/|$)/.test(folder), 'must be a folder inside the repository');

/** What every clone of a project is given. */
export const gitSchema = () =>
  z
    .object({
      ssh_key: line().optional(),
      identity: z.object({name: line(), email: line()}).partial().prefault({}),
      config: z
        .record(z.string(), z.union([gitValue(), z.array(gitValue())]))
        .superRefine((entries, context) => {
          for (const key of Object.keys(entries)) {
            const message = GIT_KEY.test(key)
              ? LAYOUT_KEY.test(key) && "is Caco's to set"
              : 'must be a key of git config, such as pull.rebase';
            if (message) context.addIssue({code: 'custom', path: [key], message});
          }
        })
        .default({}),
      sparse: z.array(sparseFolder()).default([]),
    })
    .prefault({});

/** Another project that a project's agents may read, or write. Its name becomes that of a folder. */
export const friendSchema = () =>
  z.object({
    name: z.string().regex(/^\w[\w.-]{0,63}$/, 'must be the name of a project'),
    materialize: z.boolean().default(false),
    checkout_write: z.boolean().default(false),
  });

export function noOwnFriend(projects: {name: string; friends: {name: string}[]}[], context: z.RefinementCtx): void {
  projects.forEach((project, at) => {
    const index = project.friends.findIndex(({name}) => name === project.name);
    const path = [at, 'friends', index, 'name'];
    if (index >= 0) context.addIssue({code: 'custom', path, message: 'must be another project'});
  });
}

/** For showing. A header or a credential helper may hold a token, and so may a URL in a key. */
export function redactedGitConfig(entries: Record<string, unknown>): Record<string, string> {
  const shown = (key: string, value: unknown) => (SECRET_KEY.test(key) ? '***' : redactUrls(String(value)));
  return Object.fromEntries(Object.entries(entries).map(([key, value]) => [redactUrls(key), shown(key, value)]));
}

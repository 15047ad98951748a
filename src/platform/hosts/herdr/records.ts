import * as z from 'zod';

/** Only what Caco reads of Herdr's replies. Later versions add fields, which are ignored. */
const pane = () =>
  z.object({
    pane_id: z.string(),
    /** Unlike the other IDs, this one is never used again. */
    terminal_id: z.string(),
    workspace_id: z.string(),
    label: z.string().nullish(),
    cwd: z.string().nullish(),
    foreground_cwd: z.string().nullish(),
    terminal_title: z.string().nullish(),
    scroll: z
      .object({offset_from_bottom: z.number(), max_offset_from_bottom: z.number(), viewport_rows: z.number()})
      .nullish(),
  });
export type HerdrPane = z.infer<ReturnType<typeof pane>>;

const workspace = () =>
  z.object({
    workspace_id: z.string(),
    label: z.string(),
    worktree: z.object({repo_key: z.string(), is_linked_worktree: z.boolean()}).nullish(),
  });
export type HerdrWorkspace = z.infer<ReturnType<typeof workspace>>;

const done = () => z.object({});
const processes = () => z.array(z.object({name: z.string(), argv: z.array(z.string()).nullish()}));

/** Every method that Caco calls. None of them stops the server. */
export const results = {
  'workspace.create': () =>
    z.object({workspace: z.object({workspace_id: z.string()}), tab: z.object({tab_id: z.string()})}),
  'workspace.list': () => z.object({workspaces: z.array(workspace())}),
  'workspace.close': done,
  'layout.apply': () => z.object({layout: z.object({root: z.object({pane_id: z.string()})})}),
  'pane.list': () => z.object({panes: z.array(pane())}),
  'pane.get': () => z.object({pane: pane()}),
  'pane.read': () => z.object({read: z.object({text: z.string()})}),
  'pane.process_info': () =>
    z.object({
      process_info: z.object({shell_pid: z.number().nullish(), foreground_processes: processes().default([])}),
    }),
  'pane.send_input': done,
  'pane.send_text': done,
  'pane.send_keys': done,
  'pane.close': done,
};
export type Method = keyof typeof results;
export type Result<M extends Method> = z.infer<ReturnType<(typeof results)[M]>>;

export const envelope = () =>
  z.object({result: z.unknown().optional(), error: z.object({code: z.string(), message: z.string()}).optional()});

import * as z from 'zod';
import {seconds} from './supervision-schema.ts';

const MAX_TEXT_LENGTH = 64 * 1024;

/** The keys that each action needs, and those that it may have. `message` and `body` stand in for each other. */
const KEYS = {
  notify_agent: {needed: ['agent', 'message'], optional: []},
  shell: {needed: ['command'], optional: ['timeout']},
  broadcast: {needed: ['body'], optional: []},
  speak: {needed: ['body'], optional: ['voice']},
} satisfies Record<string, {needed: string[]; optional: string[]}>;

const text = () => z.string().trim().min(1).max(MAX_TEXT_LENGTH).optional();

const meaningOf = (key: string) => (key === 'message' ? 'body' : key);

/** One object and not a union, so that its keys may be spelt as freely as any others. */
const actionSchema = () =>
  z
    .object({
      action: z.enum(Object.keys(KEYS) as (keyof typeof KEYS)[]),
      agent: text(),
      message: text(),
      body: text(),
      command: text(),
      timeout: seconds().min(1).optional(),
      voice: text(),
    })
    .superRefine(({action, ...given}, context) => {
      const {needed, optional} = KEYS[action];
      const complain = (key: string, message: string) => context.addIssue({code: 'custom', path: [key], message});
      const keys = Object.keys(given);
      for (const key of needed) if (!keys.map(meaningOf).includes(meaningOf(key))) complain(key, 'is missing');
      for (const key of keys) {
        if (![...needed, ...optional].map(meaningOf).includes(meaningOf(key))) complain(key, `is no key of ${action}`);
      }
      if (given.message && given.body) complain('body', 'says the same as message; give one of them');
    });
export type HookAction = z.infer<ReturnType<typeof actionSchema>>;

const actions = () => z.array(actionSchema()).optional();

/** What a project does when something happens to its repository. */
export const projectHooksSchema = () => z.object({checkout_updated: actions(), tag_pushed: actions()}).prefault({});
export type ProjectHooks = z.infer<ReturnType<typeof projectHooksSchema>>;

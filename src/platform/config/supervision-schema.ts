import * as z from 'zod';
import {feedKinds} from '../store/feed-kinds.ts';

export const seconds = () => z.number().min(0).max(86_400);

/** A key that is left out is inherited from the level above. */
export const heartbeatSchema = () =>
  z
    .object({
      enabled: z.boolean(),
      interval_secs: seconds().min(1),
      conditions: z.array(z.enum(['claimed_beads', 'unmerged_prs', 'pending_inbox'])),
      prompt: z.string().trim().min(1).max(16_384),
    })
    .partial()
    .prefault({});
export type HeartbeatSettings = z.infer<ReturnType<typeof heartbeatSchema>>;

export const restartSchema = z
  .object({
    attempts: z.int().min(0).max(100).default(3),
    delay_secs: seconds().default(5),
    window_secs: seconds().default(600),
    stagger_secs: seconds().default(2),
    commands: z.boolean().default(false),
    after_reboot: z.boolean().default(true),
  })
  .prefault({});
export type RestartPolicy = z.infer<typeof restartSchema>;

export const remediationSchema = z
  .object({
    enabled: z.boolean().default(false),
    cooldown_secs: seconds().min(1).default(120),
    max_attempts: z.int().min(1).default(10),
    allow_nudge: z.boolean().default(true),
    allow_dismiss: z.boolean().default(false),
    allow_pause_resume: z.boolean().default(false),
    allow_restart: z.boolean().default(true),
  })
  .prefault({});
export type RemediationPolicy = z.infer<typeof remediationSchema>;

export const governorSchema = z
  .object({
    enabled: z.boolean().default(true),
    retry_secs: seconds().min(1).default(30),
    max_retry_secs: seconds().min(1).default(300),
    stagger_secs: seconds().default(5),
  })
  .prefault({});

export const budgetSchema = () =>
  z.object({agent_usd: z.number().positive(), daily_usd: z.number().positive()}).partial().prefault({});

const price = () => z.number().min(0);

/** US dollars for a million tokens. */
export const priceSchema = z.object({
  model: z
    .string()
    .min(1)
    .regex(/^[^*]*\*?$/, 'may have a * only at its end'),
  input: price(),
  output: price(),
  cache_read: price().optional(),
  cache_write: price().optional(),
});
export type Price = z.infer<typeof priceSchema>;

export const notifySchema = z
  .object({
    events: z
      .array(z.enum(feedKinds))
      .default(['choice.opened', 'agent.failed', 'remediation.notify', 'provider.limited']),
    bell: z.boolean().default(true),
    title: z.boolean().default(true),
    desktop: z.boolean().default(false),
    command: z.string().min(1).optional(),
  })
  .prefault({});

import * as z from 'zod';
import {runtimes, type RuntimeType} from '../runtimes/index.ts';
import {drivenTools} from '../turns/tools.ts';
import {scalarText, WEEK_SECS} from './field-schemas.ts';
import {checkoutTypeSchema} from './git-schema.ts';
import {profileNamesSchema} from './profile-schema.ts';
import {seconds} from './supervision-schema.ts';

const evidenceKinds = ['plan', 'commit', 'test', 'still_tested', 'approval', 'dependencies', 'reason'] as const;
export type EvidenceKind = (typeof evidenceKinds)[number];

export const boardNameSchema = () =>
  z
    .string()
    .regex(/^[A-Za-z\d][\w-]{0,47}$/, 'must be 1 to 48 letters, digits, dashes or underscores')
    .toLowerCase();

/** One item may stand without its brackets, and none without anything. */
const listOf = <Item extends z.ZodType>(item: Item) => z.preprocess((given) => [given ?? []].flat(), z.array(item));

const queueSchema = () =>
  z.preprocess(
    (given) => given ?? {},
    z.object({
      /** Without it, a bead may go anywhere. */
      moves: z.record(boardNameSchema(), listOf(z.enum(evidenceKinds))).optional(),
      kind: z.enum(['work', 'landing', 'closed']).default('work'),
      stale_after_secs: z
        .number()
        .min(1)
        .max(365 * 86_400)
        .default(86_400),
    }),
  );

const roleSchema = () =>
  z.object({
    lifecycle: z.enum(['interactive', 'self-loop', 'driven']).default('driven'),
    queues: listOf(boardNameSchema()).default([]),
    workers: z.int().min(1).max(64).default(1),
    instructions: z.string().max(32_768).default(''),
    profile: profileNamesSchema().optional(),
    type: z.enum([...new Set([...(Object.keys(runtimes) as RuntimeType[]), ...drivenTools])]).optional(),
    command: z.string().optional(),
    model: z.string().optional(),
    base: z.string().optional(),
    checkout_type: checkoutTypeSchema().optional(),
    args: z.array(scalarText()).default([]),
    env: z.record(z.string(), scalarText()).default({}),
    interval_secs: seconds().min(1).default(3600),
  });
export type RoleSettings = z.infer<ReturnType<typeof roleSchema>>;

export const rolesSchema = () => z.record(boardNameSchema(), roleSchema()).default({});

export const boardSchema = () =>
  z
    .object({
      default_queue: boardNameSchema().optional(),
      queues: z.record(boardNameSchema(), queueSchema()).default({}),
    })
    .prefault({});

/** A key that config.yaml leaves out is taken from the repository's project.yaml, or else from `USUAL_TURNS`. */
export const turnsSchema = () =>
  z
    .object({
      no_progress_secs: seconds().min(1),
      ceiling_secs: z.number().min(1).max(WEEK_SECS),
      retry_secs: listOf(seconds()),
      rate_limit_secs: seconds(),
      rate_limit_max_secs: seconds(),
      backlog_secs: seconds().min(1),
      wake_gap_secs: seconds(),
      max_per_bead: z.int().min(1),
      logs: z.int().min(1).max(10_000),
    })
    .partial()
    .prefault({});

export const USUAL_TURNS = {
  no_progress_secs: 1800,
  ceiling_secs: 4 * 3600,
  retry_secs: [30, 60],
  rate_limit_secs: 30,
  rate_limit_max_secs: 300,
  backlog_secs: 90,
  wake_gap_secs: 5,
  max_per_bead: 30,
  logs: 50,
};
export type TurnPolicy = typeof USUAL_TURNS;

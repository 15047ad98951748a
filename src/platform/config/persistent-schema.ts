import * as z from 'zod';
import {runtimes, type RuntimeType} from '../runtimes/index.ts';
import {checkoutTypeSchema} from './git-schema.ts';
import {profileNamesSchema} from './profile-schema.ts';
import {heartbeatSchema, seconds} from './supervision-schema.ts';

const AGENT_NAME = /^\w[\w.-]{0,63}$/;
const scalarText = () => z.union([z.string(), z.number(), z.boolean()]).transform(String);

/** What `caco agent new` would be given, and how the agent is kept alive. */
const declarationSchema = () =>
  z.object({
    project: z.string().optional(),
    node: z.string().optional(),
    profile: profileNamesSchema().optional(),
    type: z.enum(Object.keys(runtimes) as RuntimeType[]).optional(),
    goal: z.string().optional(),
    command: z.string().optional(),
    model: z.string().optional(),
    base: z.string().optional(),
    checkout_type: checkoutTypeSchema().optional(),
    args: z.array(scalarText()).default([]),
    env: z.record(z.string(), scalarText()).default({}),
    heartbeat: heartbeatSchema(),
    restart: z.enum(['failure', 'always', 'never']).default('failure'),
    restart_backoff_secs: seconds().min(1).default(30),
  });
export type Declaration = z.infer<ReturnType<typeof declarationSchema>>;

export const persistentSchema = () =>
  z
    .record(
      z.string().regex(AGENT_NAME, 'must be 1 to 64 letters, digits, dots, dashes or underscores'),
      declarationSchema(),
    )
    .default({});

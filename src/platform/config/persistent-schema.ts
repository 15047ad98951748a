import * as z from 'zod';
import {runtimes, type RuntimeType} from '../runtimes/index.ts';
import {nameSchema, scalarText} from './field-schemas.ts';
import {checkoutTypeSchema} from './git-schema.ts';
import {profileNamesSchema} from './profile-schema.ts';
import {heartbeatSchema, seconds} from './supervision-schema.ts';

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

export const persistentSchema = () => z.record(nameSchema(), declarationSchema()).default({});

import * as z from 'zod';
import {WEEK_SECS} from './field-schemas.ts';

const RESERVED = ['local', 'default'];

const providerSchema = () =>
  z
    .object({
      type: z.enum(['command', 'fake']).default('command'),
      create: z.string().trim().min(1).optional(),
      destroy: z.string().trim().min(1).optional(),
      timeout_secs: z.number().min(1).max(86_400).default(600),
      max_runtime_secs: z.number().min(1).max(WEEK_SECS).default(28_800),
      max_retries: z.int().min(0).max(10).default(1),
      max_machines: z.int().min(0).default(4),
      usd_per_hour: z.number().min(0).default(0),
      daily_usd: z.number().min(0).optional(),
    })
    .superRefine((provider, context) => {
      const fault = (key: string, message: string) => context.addIssue({code: 'custom', path: [key], message});
      for (const key of ['create', 'destroy'] as const) {
        if (provider.type === 'command' && !provider[key]) fault(key, 'is missing');
        if (provider.type === 'fake' && provider[key]) fault(key, 'is never run by a fake provider');
      }
      if (provider.daily_usd !== undefined && provider.usd_per_hour === 0) fault('daily_usd', 'needs usd_per_hour');
    });
export type Provider = z.infer<ReturnType<typeof providerSchema>>;

export const computeSchema = () =>
  z
    .object({default: z.string().optional(), providers: z.record(z.string(), providerSchema()).default({})})
    .superRefine(({default: usual, providers}, context) => {
      const fault = (path: string[], message: string) => context.addIssue({code: 'custom', path, message});
      for (const name of Object.keys(providers)) {
        // A machine's name begins with it, and may serve as a host name.
        if (!/^[a-z][a-z\d-]{0,31}$/.test(name)) fault(['providers', name], 'must be 1 to 32 of a-z, 0-9 and -');
        if (RESERVED.includes(name)) fault(['providers', name], 'is a word that --compute keeps for itself');
      }
      if (usual !== undefined && !['local', 'fake', ...Object.keys(providers)].includes(usual)) {
        fault(['default'], `there is no provider named ${usual}`);
      }
    })
    .prefault({});
export type ComputeSettings = z.infer<ReturnType<typeof computeSchema>>;

/** `fake` needs no config. */
export function providerNamed({providers}: ComputeSettings, name: string): Provider | undefined {
  if (Object.hasOwn(providers, name)) return providers[name];
  return name === 'fake' ? providerSchema().parse({type: 'fake'}) : undefined;
}

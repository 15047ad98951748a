import * as z from 'zod';
import {nameSchema} from './field-schemas.ts';
import {seconds} from './supervision-schema.ts';

const landingModeSchema = () => z.enum(['direct', 'pr_auto_merge', 'pr_review', 'artifact_only', 'none']);

/** A key that config.yaml leaves out is taken from the repository's project.yaml. */
export const integrationSchema = () =>
  z
    .object({
      check: z.string().trim(),
      check_timeout_secs: seconds().min(1),
      approval: z.enum(['operator', 'auto']),
      max_attempts: z.int().min(1).max(100),
      default_intent: z.enum(['direct', 'review', 'artifact_only', 'none']),
      backend: z.enum(['local_merge', 'pull_request']),
      reintegrate_target: z.string().min(1),
      pr_base: z.string().min(1),
    })
    .partial()
    .prefault({});
export type IntegrationSettings = z.infer<ReturnType<typeof integrationSchema>>;

export const remoteSchema = () =>
  z.object({
    name: nameSchema(),
    url: z.string().min(1).optional(),
    push: z.boolean().optional(),
  });

/** How a profile's work lands. */
export const reintegrationSchema = () => z.object({mode: landingModeSchema().optional()}).prefault({});

/** A profile's checks. */
export type ProfileHooks = Record<
  'before_complete' | 'before_reintegration',
  {command: string; timeout?: number | undefined}[]
>;

import * as z from 'zod';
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
    name: z.string().regex(/^\w[\w.-]{0,63}$/, 'must be 1 to 64 letters, digits, dots, dashes or underscores'),
    url: z.string().min(1).optional(),
    push: z.boolean().optional(),
  });

const profileHooks = () =>
  z
    .array(
      z.object({
        type: z.enum(['command']).default('command'),
        command: z.string().trim().min(1),
        timeout: seconds().min(1).optional(),
      }),
    )
    .default([]);

/** The keys of a profile's frontmatter that say how its work lands. */
export const profileLandingShape = () => ({
  reintegration: z.object({mode: landingModeSchema().optional()}).prefault({}),
  hooks: z.object({before_complete: profileHooks(), before_reintegration: profileHooks()}).prefault({}),
});
export type ProfileHooks = z.infer<ReturnType<typeof profileLandingShape>['hooks']>;

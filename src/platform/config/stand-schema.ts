import * as z from 'zod';
import {boardNameSchema} from './board-schema.ts';
import {seconds} from './supervision-schema.ts';

export const USUAL_LEASE_SECS = 4 * 3600;

const profileSchema = () =>
  z.object({
    deploy: z.string().trim().min(1),
    description: z.string().default(''),
    timeout_secs: seconds().min(1).default(1800),
  });

export const standSchema = () =>
  z
    .object({
      port: z.int().min(1).max(65_535).optional(),
      lease_secs: seconds().min(1).optional(),
      profiles: z.record(boardNameSchema(), profileSchema()).default({}),
    })
    .prefault({});
export type StandSettings = z.infer<ReturnType<typeof standSchema>>;

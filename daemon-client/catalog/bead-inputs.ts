import * as z from 'zod';
import * as input from './inputs.ts';

export const MOST_LABELS = 64;
export const MOST_DEPENDENCIES = 1000;

export const beadId = () =>
  z.string().regex(/^\w[\w.-]{0,127}$/, 'must be 1 to 128 letters, digits, dots, dashes or underscores');

export const title = () =>
  z
    .string()
    .trim()
    .min(1, 'must not be empty')
    .max(500, 'is longer than the limit of 500 characters')
    .regex(/^[^\n\r\0]*$/, 'must be one line');

export const description = () => input.text(64 * 1024);

export const priority = () => z.int('must be from 0 to 4').min(0, 'must be from 0 to 4').max(4, 'must be from 0 to 4');

export const label = () =>
  z
    .string()
    .trim()
    .regex(/^[^\p{Cc}]{1,100}$/u, 'must be one line of 1 to 100 characters');

/** Of a queue or a role. Letter case makes no difference. */
export const boardName = () =>
  z
    .string()
    .regex(/^[A-Za-z\d][\w-]{0,47}$/, 'must be 1 to 48 letters, digits, dashes or underscores')
    .toLowerCase();

export const projectScope = () => ({
  project: input.projectName().optional().describe("default: yours, the current folder's, or the only one"),
  cwd: input.cwd(),
});

export const beadSelector = () => ({bead: beadId().describe("the bead's ID"), ...projectScope()});

/** With these, a caller acts only while its claim stands. */
export const claimant = () => ({
  as: label().optional().describe('act under this name'),
  fence: z.int().min(1).optional().describe('refuse unless this is still the fence of the claim'),
});

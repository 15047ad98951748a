import * as z from 'zod';

export const WEEK_SECS = 7 * 86_400;

/** Of a node, a project, a remote or an agent. */
export const nameSchema = () =>
  z.string().regex(/^\w[\w.-]{0,63}$/, 'must be 1 to 64 letters, digits, dots, dashes or underscores');

/** People leave the quotes off a number or a `true`. */
export const scalarText = () => z.union([z.string(), z.number(), z.boolean()]).transform(String);

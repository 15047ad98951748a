import * as z from 'zod';

/** The parts of a terminal that a rule can look at. docs/screen-rules.md says what each holds. */
export const regions = [
  'title',
  'status',
  'notice',
  'above_box',
  'footer',
  'dialog',
  'last_block',
  'last_line',
  'screen',
] as const;

export type Region = (typeof regions)[number];

export const screenRuleSchema = z.strictObject({
  name: z.string().min(1).optional().describe('Shown as evidence when the rule matches'),
  where: z.enum(regions).describe('The part of the terminal to look at'),
  match: z
    .string()
    .min(1)
    .refine((text) => faultOf(text) === undefined, {error: ({input}) => faultOf(String(input))})
    .describe('A regular expression. It ignores case, and ^ and $ match at each line'),
  screen: z
    .enum(['idle', 'working', 'asking', 'rate_limited', 'auth_failed', 'unknown'])
    .describe('What a match means'),
});

/** A plain program has no input box, and so none of the regions around one. */
export const commandRuleSchema = screenRuleSchema.extend({
  where: screenRuleSchema.shape.where.exclude(['status', 'notice', 'above_box', 'footer']),
});

export type ScreenRule = z.infer<typeof screenRuleSchema>;

export function compileMatch(text: string): RegExp {
  return new RegExp(text, 'im');
}

function faultOf(text: string): string | undefined {
  try {
    compileMatch(text);
    return undefined;
  } catch (error) {
    return `not a valid regular expression: ${(error as Error).message.split(': ').at(-1)}`;
  }
}

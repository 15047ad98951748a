import * as z from 'zod';

const pattern = () =>
  z
    .string()
    .trim()
    .max(1024)
    .regex(/^[^\s-]/, 'must begin with the name of a program, as in `terraform destroy`')
    .refine((text) => !/(^|\s)(\|\|?|&&?|;)(\s|$)|\n/.test(text), 'must be one command, with no |, & or ;');

const denial = () =>
  z.preprocess(
    (entry) => (typeof entry === 'string' ? {command: entry} : entry),
    z.object({command: pattern(), reason: z.string().trim().min(1).max(1024).optional()}),
  );

export const guardSchema = () =>
  z
    .object({
      /** Refused beside the built-in list, for suggestions and for agents. */
      deny: z.array(denial()).default([]),
      /** What is under this key never holds for a suggestion. */
      agents: z.object({enabled: z.boolean().default(true), allow: z.array(pattern()).default([])}).prefault({}),
    })
    .prefault({});
export type GuardSettings = z.infer<ReturnType<typeof guardSchema>>;

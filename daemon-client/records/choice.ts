import * as z from 'zod';

export const choiceKinds = ['permission', 'question', 'trust', 'login', 'other', 'escalation', 'landing'] as const;

export const choiceRecord = () =>
  z.object({
    id: z.string(),
    agent_id: z.string(),
    agent_name: z.string(),
    project: z.string(),
    kind: z.enum(choiceKinds),
    question: z.string(),
    /** What the agent's terminal adds, such as the lines that an edit would change. */
    detail: z.string().nullable(),
    options: z.array(z.string()),
    takes_text: z.boolean(),
    /** The same for identical prompts in one project. */
    group: z.string(),
    status: z.enum(['open', 'answered', 'withdrawn']),
    /** The answer, or why it was withdrawn. */
    outcome: z.string().nullable(),
    created_at: z.iso.datetime(),
  });
export type Choice = z.infer<ReturnType<typeof choiceRecord>>;

export const allowRuleRecord = () =>
  z.object({id: z.string(), project: z.string(), command: z.string(), uses: z.int(), created_at: z.iso.datetime()});
export type AllowRule = z.infer<ReturnType<typeof allowRuleRecord>>;

import * as z from 'zod';

const KIB = 1024;

export function anyText(maxBytes: number) {
  const limit = maxBytes >= KIB ? `${maxBytes / KIB} KiB` : `${maxBytes} bytes`;
  return z.string().refine((value) => Buffer.byteLength(value) <= maxBytes, `is longer than the limit of ${limit}`);
}

/** Text that can be stored and passed to a program. */
export function text(maxBytes: number) {
  return anyText(maxBytes).refine((value) => !value.includes('\0'), 'must not contain a NUL character');
}

export const longText = () => text(64 * KIB).refine((value) => value.trim() !== '', 'must not be empty');

export const path = () => text(4 * KIB).min(1, 'must not be empty');

/** A branch, model or profile: one line that no program can take for a flag. */
export const label = () => text(255).regex(/^[^-\s\p{Cc}][^\p{Cc}]*$/u, 'must be one line that does not start with -');

export const projectName = () =>
  z.string().regex(/^\w[\w.-]{0,63}$/, 'must be 1 to 64 letters, digits, dots, dashes or underscores');

export const nodeName = projectName;

export const agentId = () => z.string().regex(/^[0-9a-f]{16}$/, 'must be 16 hexadecimal digits, in lower case');

export const friend = () => projectName().optional().describe('its clone of this friend project instead');

export const agentName = () =>
  z
    .string()
    .max(64, 'is longer than the limit of 64 characters')
    .regex(
      /^[\p{L}\p{N}\p{So}_][\p{L}\p{M}\p{N}\p{So}\p{Emoji_Modifier}\p{Join_Control}_ .+-]*$/u,
      'must start with a letter or digit, and hold only letters, digits, emoji, spaces and _ . + -',
    );

export const variables = () => z.record(z.string().regex(/^[A-Za-z_]\w*$/, 'is not a variable name'), text(64 * KIB));

/** The client fills these in from where it runs, so they have no flag. */
export const cwd = () => path().optional().meta({supplied: true});
export const environment = () => z.record(z.string(), z.string()).default({}).meta({supplied: true});

export const flag = (description: string) => z.boolean().optional().describe(description);

export const agentSelector = () => ({
  agent: text(255).min(1, 'must not be empty').describe('ID, unique prefix, full ID or name'),
  project: projectName().optional().describe('look for the agent in this project only'),
  cwd: cwd(),
});

export const oneAgent = () => z.object(agentSelector());

export function optionalAgent(otherwise?: string) {
  const {agent, ...rest} = agentSelector();
  return {agent: agent.optional().describe([agent.description, otherwise].filter(Boolean).join('; ')), ...rest};
}

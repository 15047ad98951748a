import * as z from 'zod';

/** One profile's name, or an ordered list of them. Text with commas in it is a list too. */
export const profileNamesSchema = () =>
  z.union([z.string(), z.int().transform(String), z.array(z.string().min(1)).max(32)], {
    error: 'must be the name of a profile, or a list of up to 32 names',
  });
export type ProfileNames = z.infer<ReturnType<typeof profileNamesSchema>>;

export function namesIn(names: ProfileNames | undefined): string[] {
  return [names ?? []]
    .flat()
    .flatMap((name) => name.split(','))
    .map((name) => name.trim())
    .filter(Boolean);
}

const RESERVED = /^(PATH|HOME|CACOPHONY_DIR|CACO_\w*)$/;

/** People leave the quotes off a number or a `true`. */
export const variableText = () =>
  z.preprocess(
    (value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value),
    z.string().regex(/^[^\0]*$/, 'must not contain a NUL character'),
  );

export const variableName = () => z.string().regex(/^[A-Za-z_]\w*$/);

/** Variables for agents, each as text or as the file that holds it. */
export const variablesSchema = () =>
  z
    .record(
      variableName().refine((name) => !RESERVED.test(name)),
      z.union([variableText(), z.strictObject({file: z.string().min(1)})], {error: 'must be text, or {file: PATH}'}),
      {
        error: ({code}) =>
          code === 'invalid_key' ? "must be a variable's name, and not PATH, HOME or one of Caco's own" : undefined,
      },
    )
    .default({});
export type Variables = z.infer<ReturnType<typeof variablesSchema>>;

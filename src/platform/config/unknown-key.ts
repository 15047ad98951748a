import * as z from 'zod';

const MOST_PLACES = 3;

/** Says that a key is ignored, and where the schema has one like it. */
export function aboutUnknownKey(schema: z.core.$ZodType, isAlike: (key: string) => boolean): string {
  const places = keysIn(schema, '').filter(({key}) => isAlike(key));
  const paths = [...new Set(places.map(({path}) => path))].sort((one, other) => one.length - other.length);
  const hint = paths.length > 0 ? `; did you mean ${paths.slice(0, MOST_PLACES).join(' or ')}?` : '';
  return `there is no such key here, so it is ignored${hint}`;
}

function keysIn(schema: z.core.$ZodType, above: string): {key: string; path: string}[] {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault) {
    return keysIn(schema.unwrap(), above);
  }
  if (schema instanceof z.ZodPipe) return keysIn(schema.in instanceof z.ZodTransform ? schema.out : schema.in, above);
  if (schema instanceof z.ZodArray) return keysIn(schema.element, `${above}[]`);
  if (schema instanceof z.ZodRecord) return keysIn(schema.valueType, `${above}.NAME`);
  if (!(schema instanceof z.ZodObject)) return [];

  return Object.entries<z.core.$ZodType>(schema.shape).flatMap(([key, field]) => {
    const path = above ? `${above}.${key}` : key;
    return [{key, path}, ...keysIn(field, path)];
  });
}

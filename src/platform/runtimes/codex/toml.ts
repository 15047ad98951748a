export type TomlValue = string | number | boolean | readonly TomlValue[] | {readonly [key: string]: TomlValue};

/** The arguments that set one config key for one launch. */
export function override(key: string, value: TomlValue): string[] {
  return ['-c', `${key}=${inlineToml(value)}`];
}

function inlineToml(value: TomlValue): string {
  if (typeof value === 'string') return tomlString(value);
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(',')}]`;
  const pairs = Object.entries(value).map(([key, item]) => `${tomlString(key)}=${inlineToml(item)}`);
  return `{${pairs.join(',')}}`;
}

/** JSON's escapes are TOML's, except that TOML allows neither a bare DEL nor half of a surrogate pair. */
function tomlString(text: string): string {
  return JSON.stringify(text.replace(/\p{Surrogate}/gu, '\uFFFD')).replaceAll('\x7f', String.raw`\u007f`);
}

/** One entry of git config. A key may come more than once. */
export type Setting = readonly [key: string, value: string];

/** Settings in the form of a config file. Written so, none is ever among a process's arguments. */
export function configText(settings: readonly Setting[]): string {
  return settings
    .map(([key, value]) => {
      const [section, ...rest] = key.split('.');
      const name = rest.pop();
      const heading = rest.length > 0 ? `${section} ${quoted(rest.join('.'))}` : section;
      return `[${heading}]\n\t${name} = ${quoted(value)}\n`;
    })
    .join('');
}

function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}

const GENERATED = '<!-- `npm run docs` writes this page from the source. -->';

export function code(text: string): string {
  return `\`${text}\``;
}

export function table(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [headings, headings.map(() => '---'), ...rows].map(line).join('\n');
}

export function page(...blocks: readonly (string | false | undefined)[]): string {
  return `${[GENERATED, ...blocks].filter(Boolean).join('\n\n')}\n`;
}

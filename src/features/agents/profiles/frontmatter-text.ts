import {parseDocument} from 'yaml';
import {oneLine} from '../../../../daemon-client/text.ts';

// Claude Code reads frontmatter that is not quite YAML. Each repair here keeps every line's number.

const DESCRIPTION = /^description[ \t]*:.*(\n([ \t].*|$))*/im;
/** Generated files run on over lines of examples, with no indent, up to the next key that Claude Code knows. */
const LONG_DESCRIPTION =
  /^description[ \t]*:.*(\n(?!(name|tools|disallowedTools|model|color|permissionMode|mcpServers|hooks)[ \t]*:).*)*/im;
/** A key at the top, with all that belongs to it. */
const ENTRY = /^([\w-]+)[ \t]*:(.*(?:\n(?:[ \t#-].*|$))*)/gm;

const blank = (lines: string) => lines.replace(/./g, '');
const isYaml = (text: string) => parseDocument(text).errors.length === 0;

/** A description may hold a colon, or anything else, so the parser gets blank lines in its place. */
export function takeDescription(frontmatter: string): {description: string; rest: string} {
  const hasExamples = /^<example>/m.test(LONG_DESCRIPTION.exec(frontmatter)?.[0] ?? '');
  const pattern =
    hasExamples || /^description.*<example>(?!.*<\/example>)/im.test(frontmatter) ? LONG_DESCRIPTION : DESCRIPTION;
  const written = pattern.exec(frontmatter)?.[0].replace(/^[^:]*:/, '') ?? '';
  const document = parseDocument(`text:${written}`);
  const value = document.errors.length === 0 ? document.get('text') : undefined;
  return {
    description: oneLine((typeof value === 'string' ? value : written).replaceAll('\\n', ' ')),
    rest: frontmatter.replace(pattern, blank),
  };
}

/** Allows tabs for indents, and a value on one line that lacks the quotes it needs, such as `*` or `a: b`. */
export function asYaml(frontmatter: string, isKnown: (key: string) => boolean): string {
  if (isYaml(frontmatter)) return frontmatter;
  const indented = frontmatter.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));
  return indented.replace(ENTRY, (entry, key: string, value: string) => {
    if (isYaml(entry)) return entry;
    if (!isKnown(key)) return blank(entry);
    // A list or a quotation that was left open is a mistake, and no text.
    const [, text, ending] = /^[ \t]+([^\s[{"'].*?)[ \t]*(\n\s*)?$/.exec(value) ?? [];
    return text ? `${key}: ${JSON.stringify(text)}${ending ?? ''}` : entry;
  });
}

/** Of a key that is written twice, the last counts. */
export function withoutRepeats(frontmatter: string): string {
  const lastAt = new Map([...frontmatter.matchAll(ENTRY)].map((match) => [match[1], match.index]));
  return frontmatter.replace(ENTRY, (entry, key: string, _value, at: number) =>
    at === lastAt.get(key) ? entry : blank(entry),
  );
}

import {basename, extname} from 'node:path';
import type {RootContent} from 'hast';
import {common, createLowlight} from 'lowlight';
import type {Span, Style} from '../../screen/style.ts';
import type {Theme} from '../../screen/themes.ts';

/** Colouring blocks the cockpit while it runs, so generated and minified files stay plain. */
const MAX_CHARACTERS = 60_000;
const MAX_LINE = 1000;

const ROLES: [RegExp, 'muted' | 'keyword' | 'literal' | 'name'][] = [
  [/^hljs-(comment|quote|meta)/, 'muted'],
  [/^hljs-(keyword|doctag|selector-tag|bullet)/, 'keyword'],
  [/^hljs-(string|number|literal|regexp|symbol|code)/, 'literal'],
  [/^hljs-(title|built_in|type|name|section|attr)/, 'name'],
];

const lowlight = createLowlight(common);

/** The lines of some code, each as coloured spans. */
export function highlight(lines: readonly string[], path: string, theme: Theme): Span[][] {
  const language = (extname(path).slice(1) || basename(path)).toLowerCase();
  const code = lines.join('\n');
  if (!lowlight.registered(language) || code.length > MAX_CHARACTERS || lines.some(({length}) => length > MAX_LINE)) {
    return lines.map((text) => [{text}]);
  }

  const result: Span[][] = [[]];
  function visit(node: RootContent, inherited: Style | undefined): void {
    if (node.type === 'element') {
      const role = ROLES.find(([pattern]) => pattern.test(String(node.properties.className)))?.[1];
      for (const child of node.children) visit(child, role ? theme[role] : inherited);
    } else if (node.type === 'text') {
      for (const [index, text] of node.value.split('\n').entries()) {
        if (index > 0) result.push([]);
        result.at(-1)?.push({text, style: inherited});
      }
    }
  }
  for (const node of lowlight.highlight(language, code).children) visit(node, undefined);
  return result;
}

import {badInput, type Entry} from '../issue.ts';
import {fingerprinter} from './fingerprints.ts';

const ITEM = /^ *(?:[-*+]|\d{1,9}[.)])\s*\[(\s*|\s*x\s*|[-~/])\](?![([:])\s*(.*)$/is;
const FENCE = /^ *(?:[-*+] +)?(`{3,}(?=[^`]*$)|~{3,})/;

interface Item {
  line: number;
  indent: number;
  title: string;
  isChecked: boolean;
  source: string;
  body: string[];
  children: Item[];
}

/** A Markdown checklist. An item waits for those nested in it, and what else is indented under it is its description. */
export function readChecklist(text: string): Entry[] {
  const fingerprint = fingerprinter();
  const isLiteral = literalFinder();
  const items: Item[] = [];
  let ancestors: Item[] = [];

  text.split('\n').forEach((written, index) => {
    const line = written.replace(/^[\t \u00a0]+/, (lead) => lead.replaceAll('\t', '    ').replaceAll('\u00a0', ' '));
    const indent = line.search(/\S/);
    if (indent >= 0) ancestors = ancestors.filter((item) => item.indent + 1 < indent);
    const parent = ancestors.at(-1);
    const [, mark, words] = (!isLiteral(line) && ITEM.exec(line)) || [];
    if (mark === undefined || words === undefined) return void parent?.body.push(line.trimEnd());

    const title = words.trim();
    if (/[-~/]/.test(mark)) throw badInput(`line ${index + 1}`, `[${mark}] is neither open, [ ], nor done, [x]`);
    const source = `words:${fingerprint(`${parent?.source ?? ''} ${title}`)}`;
    const item = {line: index + 1, indent, title, isChecked: mark.trim() !== '', source, body: [], children: []};
    parent?.children.push(item);
    ancestors.push(item);
    items.push(item);
  });
  return items.map(entryOf);
}

/** Tells, line by line, what is in fenced code or in a comment. */
function literalFinder(): (line: string) => boolean {
  let closing: RegExp | undefined;
  return (line) => {
    if (closing) {
      if (closing.test(line)) closing = undefined;
      return true;
    }
    const fence = FENCE.exec(line)?.[1];
    if (fence) closing = new RegExp(`^ *${fence}+\\s*$`);
    else if (/^ *<!--/.test(line) && !line.includes('-->')) closing = /-->/;
    return closing !== undefined;
  };
}

function entryOf({line, title, isChecked, source, body, children}: Item): Entry {
  const margin = body.reduce((least, text) => (text ? Math.min(least, text.search(/\S/)) : least), Infinity);
  const description = body
    .map((text) => text.slice(margin))
    .join('\n')
    .trim();
  const issue = {
    ...{title, ...(description && {description}), status: isChecked ? 'closed' : 'open'},
    ...(children.length > 0 && {
      dependencies: children.map((child) => ({depends_on_id: child.source, type: 'blocks'})),
    }),
  };
  return {place: `line ${line}`, source, issue};
}

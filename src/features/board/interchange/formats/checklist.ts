import {badInput, type Entry} from '../issue.ts';
import {fingerprinter, plainWords} from './fingerprints.ts';

const ITEM = /^ *(?:[-*+]|\d{1,9}[.)])\s*\[(\s*|\s*x\s*|[-~/])\](?![([:])\s*(.*)$/is;
const FENCE = /^ *(?:[-*+] +)?(`{3,}(?=[^`]*$)|~{3,})/;

interface Item {
  line: number;
  indent: number;
  title: string;
  isChecked: boolean;
  /** Its title, after those of the items that it is nested in. */
  path: string;
  heading: string;
  body: string[];
  children: Item[];
}

/** A Markdown checklist. An item waits for those nested in it, and what else is indented under it is its description. */
export function readChecklist(text: string): Entry[] {
  const isLiteral = literalFinder();
  const items: Item[] = [];
  let ancestors: Item[] = [];
  let heading = '';

  text.split('\n').forEach((written, index) => {
    const line = written.replace(/^[\t \u00a0]+/, (lead) => lead.replaceAll('\t', '    ').replaceAll('\u00a0', ' '));
    const indent = line.search(/\S/);
    if (indent >= 0) ancestors = ancestors.filter((item) => item.indent + 1 < indent);
    const parent = ancestors.at(-1);
    const isMarkup = !isLiteral(line);
    if (isMarkup && /^#+ /.test(line)) heading = line;
    const [, mark, words] = (isMarkup && ITEM.exec(line)) || [];
    if (mark === undefined || words === undefined) return void parent?.body.push(line.trimEnd());

    const title = words.trim();
    if (/[-~/]/.test(mark)) throw badInput(`line ${index + 1}`, `[${mark}] is neither open, [ ], nor done, [x]`);
    const path = plainWords(`${parent?.path ?? ''} › ${title}`);
    const item = {line: index + 1, indent, title, isChecked: mark.trim() !== '', path, heading, body: [], children: []};
    parent?.children.push(item);
    ancestors.push(item);
    items.push(item);
  });
  const names = namesOf(items);
  return items.map((item) => entryOf(item, names));
}

type Names = Map<Item, Pick<Entry, 'source' | 'sourceAsTwin'>>;

/** Items with the same words are told apart by what else they say, since their order may change. */
function namesOf(items: readonly Item[]): Names {
  const [byWords, inFull] = [fingerprinter(), fingerprinter()];
  const uses = new Map<string, number>();
  for (const {path} of items) uses.set(path, (uses.get(path) ?? 0) + 1);
  return new Map(
    items.map((item) => {
      const sourceAsTwin = `words:${inFull(`${item.path} › › ${descriptionOf(item) || item.heading}`)}`;
      return [item, {sourceAsTwin, source: uses.get(item.path) === 1 ? `words:${byWords(item.path)}` : sourceAsTwin}];
    }),
  );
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

function descriptionOf({body}: Item): string {
  const margin = body.reduce((least, text) => (text ? Math.min(least, text.search(/\S/)) : least), Infinity);
  return body
    .map((text) => text.slice(margin))
    .join('\n')
    .trim();
}

function entryOf(item: Item, names: Names): Entry {
  const {line, title, isChecked, children} = item;
  const description = descriptionOf(item);
  const {source = '', sourceAsTwin} = names.get(item) ?? {};
  const issue = {
    ...{title, ...(description && {description}), status: isChecked ? 'closed' : 'open'},
    ...(children.length > 0 && {
      dependencies: children.map((child) => ({depends_on_id: names.get(child)?.source, type: 'blocks'})),
    }),
  };
  return {place: `line ${line}`, source, sourceAsTwin, issue};
}

import type {Hit} from '../../../daemon-client/records/history.ts';
import type {Match} from './matcher.ts';

const LEAD = 40;
const LONGEST = 200;

/** The match with the text around it, and so many lines on each side. */
export function excerptOf(
  lines: readonly string[],
  {line, start, end}: Match,
  context: number,
): Pick<Hit, 'excerpt' | 'match' | 'before' | 'after'> {
  const text = lines[line] ?? '';
  const lead = text.slice(0, start).trimStart();
  const head = lead.length > LEAD && text.length > LONGEST / 2 ? `…${whole(lead.slice(-LEAD))}` : lead;
  const excerpt = shortened(head + text.slice(start, end) + text.slice(end).trimEnd());
  return {
    excerpt,
    match: {start: head.length, end: Math.min(excerpt.length, head.length + end - start)},
    before: lines.slice(Math.max(0, line - context), line).map(shortened),
    after: lines.slice(line + 1, line + 1 + context).map(shortened),
  };
}

/** It is copied, since a slice would keep the whole log in memory. */
function shortened(text: string): string {
  const short = text.length > LONGEST ? `${whole(text.slice(0, LONGEST - 1))}…` : text;
  return Buffer.from(short.replaceAll('\t', ' ')).toString();
}

/** Drops half a character from either end. */
function whole(text: string): string {
  return text.replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
}

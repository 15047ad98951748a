import {lastMatch} from './capture.ts';
import type {DialogLayout} from './layout.ts';

/** The lines at the foot of a screen that would be a dialog, if there is one. */
export interface Framed {
  lines: string[];
  /** The most that a line can hold, where the frame shows it. */
  width?: number;
  isClipped: boolean;
}

const RULE = /^─{8}/;
const MAX_FOOTER_LINES = 6;
const MAX_WARNING_LINES = 12;
const RIGHT_MARGIN = 2;

export function unframe(lines: readonly string[], layout: DialogLayout): Framed | undefined {
  switch (layout.frame) {
    case 'rule':
      return underRule(lines, lines.length, /^[^\s╌]/);
    case 'rules':
      return betweenRules(lines);
    case 'border':
      return insideBorder(lines);
    case 'none':
      return afterTranscript(lines, layout);
  }
}

/** What starts at the margin is the transcript, or whatever ran after the CLI. */
function underRule(lines: readonly string[], end: number, atMargin: RegExp): Framed {
  const top = lastMatch(lines, atMargin, end);
  const rule = RULE.test(lines[top] ?? '') ? lines[top] : undefined;
  const inside = lines.slice(top + 1, end).map((line) => (line.startsWith('╌') ? '' : withoutGutter(line)));
  return {lines: inside, width: rule ? rule.length - RIGHT_MARGIN : undefined, isClipped: top < 0};
}

/** A bar runs down the side of any text that takes several lines. */
function withoutGutter(line: string): string {
  return line.replace(/^( {1,2})│(?: |$)/, '$1').trimEnd();
}

function betweenRules(lines: readonly string[]): Framed | undefined {
  const bottom = lastMatch(lines, RULE);
  return bottom < 0 || lines.length - bottom > MAX_FOOTER_LINES ? undefined : underRule(lines, bottom, /^[^\s>]/);
}

function insideBorder(lines: readonly string[]): Framed | undefined {
  const bottom = lastMatch(lines, /^ ?╰─/);
  // Warnings stay under a dialog. Anything else at the margin came after it.
  if (bottom < 0 || lines.slice(bottom + 1).some((line) => /^[^\s⚠]/.test(line))) return undefined;
  if (lines.length - bottom > MAX_FOOTER_LINES + MAX_WARNING_LINES) return undefined;
  const top = lastMatch(lines, /^(?! ?│)/, bottom);
  const inside = lines.slice(top + 1, bottom).map((line) => withoutSides(withoutSides(line.trim())));
  return {lines: inside, width: (lines[bottom] ?? '').trim().length - 4, isClipped: top < 0};
}

function withoutSides(line: string): string {
  if (/^[╭╰]─/.test(line)) return '';
  return line.startsWith('│') ? line.slice(2, line.endsWith('│') ? -1 : undefined).trimEnd() : line;
}

function afterTranscript(lines: readonly string[], {cursors, heading}: DialogLayout): Framed {
  const isOption = (line: string) => cursors.includes(line.charAt(0)) && /^. \d+\. /.test(line);
  const margin = lines.findLastIndex((line) => /^\S/.test(line) && !isOption(line));
  const rest = lines.slice(margin + 1);
  const headed = rest.findIndex((line) => heading?.test(line));
  if (headed >= 0) return {lines: rest.slice(headed), isClipped: false};

  const firstOption = rest.findLastIndex((line) => /^[^\w]{2,4}1\. /.test(line));
  const textEnd = lastMatch(rest, /\S/, firstOption < 0 ? rest.length - 1 : firstOption);
  const gap = rest.findLastIndex((line, at) => at < textEnd && line === '' && rest[at - 1] === '');
  return {lines: rest.slice(gap + 1), isClipped: margin < 0 && rest[0] !== ''};
}

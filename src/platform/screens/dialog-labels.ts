import {oneLine} from './capture.ts';
import type {OptionList} from './dialog-options.ts';

/** Only the numbered options of a question have descriptions, which stand beside or under them. */
export function labelsOf({options, column, isNumbered}: OptionList, isQuestion: boolean, width = Infinity): string[] {
  return options.map((lines) => {
    if (!isQuestion || !isNumbered) return oneLine(lines.join(' '));
    return oneLine((lines[0]?.includes('  ') ? firstColumn(lines) : firstParagraph(lines, width - column)).join(' '));
  });
}

function firstColumn(lines: readonly string[]): string[] {
  return lines.map((line) => line.split('  ', 1)[0] ?? '');
}

/** A label goes on only where the next word would not have fitted. */
function firstParagraph(lines: readonly string[], room: number): readonly string[] {
  const nextWord = (at: number) => lines[at + 1]?.split(' ', 1)[0] ?? '';
  const last = lines.findIndex((line, at) => `${line} ${nextWord(at)}`.length <= room);
  return last < 0 ? lines : lines.slice(0, last + 1);
}

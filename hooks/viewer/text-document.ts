import {isSimple} from '../../daemon-client/text.ts';
import {textOf, wrap, type Row} from '../screen/cells.ts';
import {readColoredLines, rowOfRuns, type Run} from '../screen/colored-text.ts';
import {sgrOf} from '../screen/style.ts';
import type {Content} from './document.ts';

export interface Section {
  heading?: string;
  /** It may hold colour sequences. */
  text: string;
}

/** One row of a line. */
interface Piece {
  line: readonly Run[];
  index: number;
  isLast: boolean;
}

/** Terminal output and logs, wrapped. Cells are not kept, since ten thousand lines of them would be large. */
export function textContent(sections: readonly Section[]): Content {
  return (width, theme) => {
    const pieces: Piece[] = [];
    const starts: number[] = [];
    const rowsOf = (line: readonly Run[]) => wrap(rowOfRuns(line), width);
    const add = (line: readonly Run[]) => {
      const text = line.map((run) => run.text).join('');
      const amount = isSimple(text) ? Math.max(1, Math.ceil(text.length / width)) : rowsOf(line).length;
      for (let index = 0; index < amount; index += 1) pieces.push({line, index, isLast: index === amount - 1});
    };

    for (const {heading, text} of sections) {
      if (pieces.length > 0) add([]);
      starts.push(pieces.length);
      if (heading) add([{text: heading, sgr: sgrOf(theme.accent) + sgrOf(theme.strong)}]);
      readColoredLines(text.trimEnd()).forEach(add);
    }

    let latest: {line: readonly Run[]; rows: Row[]} | undefined;
    function row(index: number): Row {
      const piece = pieces[index];
      if (!piece) return [];
      if (latest?.line !== piece.line) latest = {line: piece.line, rows: rowsOf(piece.line)};
      return latest.rows[piece.index] ?? [];
    }
    return {
      length: pieces.length,
      sections: starts,
      row,
      text: (index) => textOf(row(index)),
      wraps: (index) => pieces[index]?.isLast === false,
    };
  };
}

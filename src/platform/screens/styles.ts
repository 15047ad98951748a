import {withoutSequences} from './capture.ts';

export interface Style {
  isDim: boolean;
  isInverse: boolean;
  colour: 'default' | 'red' | 'other';
}

export type Run = Style & {text: string};

const PLAIN: Style = {isDim: false, isInverse: false, colour: 'default'};

/** The lines from `start` to `end`, as runs of one style. tmux lets a style run on from the line before. */
export function styledRuns(coloured: readonly string[], start: number, end: number): Run[] {
  let style = PLAIN;
  const runs: Run[] = [];
  for (let at = Math.max(0, start - 2); at < end; at += 1) {
    for (const [index, piece] of `${coloured[at]}\n`.split(/\x1b\[([\d;:]*)m/).entries()) {
      if (index % 2 === 1) style = restyle(style, piece);
      else if (at >= start && piece !== '') runs.push({...style, text: withoutSequences(piece)});
    }
  }
  return runs;
}

function restyle(before: Style, parameters: string): Style {
  let style = {...before};
  const codes = parameters.split(';').map((code) => parseInt(code || '0'));
  for (let code = codes.shift(); code !== undefined; code = codes.shift()) {
    if (code === 0) style = {...PLAIN};
    else if (code === 2 || code === 22) style.isDim = code === 2;
    else if (code === 7 || code === 27) style.isInverse = code === 7;
    else if (code === 39) style.colour = 'default';
    else if (code === 31 || code === 91) style.colour = 'red';
    else if ((code >= 30 && code <= 37) || (code >= 90 && code <= 97)) style.colour = 'other';
    else if (code === 38 || code === 48 || code === 58) {
      const values = codes.splice(0, codes.shift() === 5 ? 1 : 3);
      if (code === 38) style.colour = isRed(values) ? 'red' : 'other';
    }
  }
  return style;
}

/** Takes red, green and blue, or one place in the palette of 256. */
function isRed(values: readonly number[]): boolean {
  const [first = 0, green = 0, blue = 0] = values;
  if (values.length === 3) return first > 1.25 * Math.max(green, blue);
  if (first < 16 || first > 231) return first === 1 || first === 9;
  const cube = first - 16;
  return Math.floor(cube / 36) > Math.max(Math.floor(cube / 6) % 6, cube % 6);
}

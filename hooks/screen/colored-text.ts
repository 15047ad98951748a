import {appendText, type Cell} from './cells.ts';

const SGR = /\x1b\[([\d;:]*)m/;
const PARAMETER = /[345]8;5;\d+|[345]8;2;\d+;\d+;\d+|[\d:]+/g;

/** Which parameters set and which clear each attribute. Others, such as blink and conceal, are dropped. */
const ATTRIBUTES: [name: string, sets: RegExp, clears: string][] = [
  ['bold', /^1$/, '22'],
  ['dim', /^2$/, '22'],
  ['italic', /^3$/, '23'],
  ['underline', /^4(:[1-5])?$/, '24'],
  ['inverse', /^7$/, '27'],
  ['strike', /^9$/, '29'],
  ['color', /^(3[0-7]|9[0-7]|38;.*)$/, '39'],
  ['background', /^(4[0-7]|10[0-7]|48;.*)$/, '49'],
];

/** A run of text in one style. */
export interface Run {
  text: string;
  sgr: string;
}

/** Splits text with colour sequences into lines of runs. A colour carries over from one line to the next. */
export function readColoredLines(text: string): Run[][] {
  const attributes = new Map<string, string>();
  let sgr = '';
  return text.split('\n').map((line) =>
    line.split(SGR).flatMap((part, index) => {
      if (index % 2 === 0) return part ? {text: part, sgr} : [];
      for (const parameter of part.match(PARAMETER) ?? ['0']) apply(attributes, parameter);
      sgr = [...attributes.values()].join('');
      return [];
    }),
  );
}

export function rowOfRuns(runs: readonly Run[]): Cell[] {
  const row: Cell[] = [];
  for (const {text, sgr} of runs) appendText(row, text, sgr);
  return row;
}

function apply(attributes: Map<string, string>, parameter: string): void {
  if (Number(parameter) === 0) attributes.clear();
  for (const [name, sets, clears] of ATTRIBUTES) {
    if (sets.test(parameter)) attributes.set(name, `;${parameter.replace(/^4:\d$/, '4')}`);
    else if (parameter === clears) attributes.delete(name);
  }
}

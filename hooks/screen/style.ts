/** The same keys as Ink's `<Text>`, so one theme serves Ink and the directly painted regions. */
export interface Style {
  readonly color?: string;
  readonly backgroundColor?: string;
  readonly bold?: boolean;
  readonly dimColor?: boolean;
  readonly italic?: boolean;
  readonly underline?: boolean;
  readonly inverse?: boolean;
}

export interface Span {
  text: string;
  style?: Style;
}

const PALETTE = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];
const SWITCHES = {bold: 1, dimColor: 2, italic: 3, underline: 4, inverse: 7} as const;

const known = new WeakMap<Style, string>();

/** A style as SGR parameters, each after a semicolon, so that two of them can be joined. */
export function sgrOf(style: Style | undefined): string {
  if (!style) return '';
  let sgr = known.get(style);
  if (sgr === undefined) {
    const switches = Object.entries(SWITCHES).filter(([key]) => style[key as keyof Style]);
    sgr =
      switches.map(([, code]) => `;${code}`).join('') + colorSgr(style.color, 30) + colorSgr(style.backgroundColor, 40);
    known.set(style, sgr);
  }
  return sgr;
}

export function rgbOf(hex: string): number[] {
  return [...Buffer.from(hex.slice(1), 'hex')];
}

function colorSgr(color: string | undefined, base: 30 | 40): string {
  if (!color) return '';
  if (color.startsWith('#')) return `;${base + 8};2;${rgbOf(color).join(';')}`;
  if (color === 'gray') return `;${base + 60}`;
  const index = PALETTE.indexOf(color.replace('Bright', ''));
  return `;${base + index + (color.endsWith('Bright') ? 60 : 0)}`;
}

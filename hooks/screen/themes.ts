import {rgbOf, type Style} from './style.ts';

export const themeNames = ['terminal', 'dark', 'light', 'mono'] as const;

type Role = 'accent' | 'muted' | 'good' | 'warning' | 'bad' | 'border' | 'keyword' | 'literal' | 'name';

export interface Theme extends Record<Role, Style> {
  strong: Style;
  /** The mark on search matches. */
  found: Style;
  /** Faint backgrounds, which need the terminal's own background to be known. */
  tints: Record<'selected' | 'added' | 'addedWord' | 'removed' | 'removedWord', Style> | undefined;
}

type Palette = Partial<Record<Role, string>>;

const PALETTES: Record<string, Palette> = {
  terminal: {
    ...{accent: 'blue', good: 'green', warning: 'yellow', bad: 'red'},
    ...{keyword: 'magenta', literal: 'cyan', name: 'blue'},
  },
  dark: {
    ...{accent: '#6cb6ff', muted: '#8b949e', good: '#57c46b', warning: '#e3b341', bad: '#f47067', border: '#545d68'},
    ...{keyword: '#dc9bf0', literal: '#7fd6d0', name: '#8fc1ff'},
  },
  light: {
    ...{accent: '#0a5cc2', muted: '#656d76', good: '#1a7f37', warning: '#9a6700', bad: '#cf222e', border: '#a8b1bb'},
    ...{keyword: '#8a3fc4', literal: '#0b7470', name: '#0a4fa8'},
  },
};
const ASSUMED_BACKGROUNDS: Record<string, string> = {dark: '#181818', light: '#ffffff'};

/** `background` is the terminal's, if it has said, and `colors` are the operator's own. */
export function buildTheme(name: string, colors: Record<string, string>, background: string | undefined): Theme {
  const palette: Palette = name === 'mono' ? {} : {...PALETTES[name], ...legibleOn(background), ...colors};
  const role = (key: Role, without: Style = {}): Style => {
    const color = palette[key]?.toLowerCase().replace('bright', 'Bright');
    if (color === 'default') return {};
    return color ? {color} : without;
  };
  const base = name === 'mono' ? undefined : (background ?? ASSUMED_BACKGROUNDS[name]);
  return {
    accent: role('accent', {bold: true}),
    muted: role('muted', {dimColor: true}),
    border: role('border', {dimColor: true}),
    good: role('good'),
    warning: role('warning', {bold: true}),
    bad: role('bad', {bold: true}),
    keyword: role('keyword'),
    literal: role('literal'),
    name: role('name'),
    strong: {bold: true},
    found: {...role('warning'), inverse: true},
    tints: base === undefined ? undefined : tintsOver(base),
  };
}

/** The yellow of most palettes cannot be read on a light background. */
function legibleOn(background: string | undefined): Palette {
  const isLight = background !== undefined && rgbOf(background).every((channel) => channel > 160);
  return isLight ? {warning: PALETTES.light?.warning} : {};
}

function tintsOver(background: string): Theme['tints'] {
  const tint = (color: string, share: number): Style => {
    const over = rgbOf(color);
    const mixed = rgbOf(background).map((channel, index) => channel + ((over[index] ?? 0) - channel) * share);
    return {backgroundColor: `#${Buffer.from(mixed.map(Math.round)).toString('hex')}`};
  };
  return {
    selected: tint('#808890', 0.2),
    added: tint('#20b040', 0.2),
    addedWord: tint('#20b040', 0.45),
    removed: tint('#f04040', 0.2),
    removedWord: tint('#f04040', 0.45),
  };
}

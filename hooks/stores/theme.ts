import {useStore} from 'zustand';
import {createStore} from 'zustand/vanilla';
import {buildTheme, type Theme} from '../screen/themes.ts';
import {fleetStore} from './fleet.ts';
import {surroundings} from './surroundings.ts';

export const themeStore = createStore<Theme>(() => buildTheme('mono', {}, undefined));

/** What the real terminal has said of its own colours. */
export const terminalColors: {foreground?: string; background?: string} = {};

let triedTheme: string | undefined;

export function useTheme(): Theme {
  return useStore(themeStore);
}

export function followThemeSetting(): void {
  fleetStore.subscribe(({node}, before) => node !== before.node && rebuild());
}

/** Overrides the config until the cockpit is closed. */
export function tryTheme(name: string): void {
  triedTheme = name;
  rebuild();
}

export function learnTerminalColor(which: keyof typeof terminalColors, hex: string): void {
  if (terminalColors[which] === hex) return;
  terminalColors[which] = hex;
  if (which === 'background') rebuild();
}

function rebuild(): void {
  const {theme = 'terminal', colors = {}} = fleetStore.getState().node?.cockpit ?? {};
  const name = triedTheme ?? (surroundings.environment.NO_COLOR ? 'mono' : theme);
  themeStore.setState(buildTheme(name, colors, terminalColors.background), true);
}

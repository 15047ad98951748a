import {readdirSync, readFileSync} from 'node:fs';
import {readScreen} from '../../../src/platform/screens/read-screen.ts';
import type {Dialog} from '../../../src/platform/screens/reading.ts';

export const clis = ['claude', 'codex', 'pi', 'gemini'] as const;

export type Cli = (typeof clis)[number];

const folderOf = (cli: Cli) => new URL(`../../fixtures/runtimes/${cli}/screens/`, import.meta.url);

export function savedScreen(cli: Cli, name: string): string {
  return readFileSync(new URL(`${name}.txt`, folderOf(cli)), 'utf8');
}

/** Every screen that was captured from a real CLI. Its name says what the CLI was doing. */
export const savedScreens = clis.flatMap((cli) =>
  readdirSync(folderOf(cli), {recursive: true, encoding: 'utf8'})
    .filter((file) => file.endsWith('.txt'))
    .map((file) => file.slice(0, -'.txt'.length))
    .map((name) => ({cli, name, text: savedScreen(cli, name)})),
);

export function savedDialog(cli: Cli, name: string): Dialog {
  const {dialog} = readScreen(cli, {text: savedScreen(cli, name)});
  if (!dialog) throw new Error(`${cli}/${name} shows no dialog`);
  return dialog;
}

/** A saved screen in other words. */
export function reworded(cli: Cli, name: string, from: string | RegExp, to: string): string {
  const text = savedScreen(cli, name);
  if (text.replace(from, '') === text) throw new Error(`${cli}/${name} does not say ${from}`);
  return text.replace(from, () => to);
}

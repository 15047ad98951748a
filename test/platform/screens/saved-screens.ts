import {readdirSync, readFileSync} from 'node:fs';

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

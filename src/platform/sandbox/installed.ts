import {realpathSync} from 'node:fs';
import {findProgram} from '../process/find-program.ts';
import type {Environment} from '../runtimes/runtime.ts';
import type {View} from './bubblewrap.ts';

/** What a sandbox must show for these programs to be found on PATH and run, wherever they are installed. */
export function installed(names: readonly string[], environment: Environment): Pick<View, 'readable' | 'links'> {
  const found = names.flatMap((name) => findProgram(name, environment) ?? []);
  const links = Object.fromEntries(found.map((path) => [path, realpathSync(path)]));
  return {links, readable: Object.values(links).map(withDependencies)};
}

/** What npm installed needs the packages beside it. */
export function withDependencies(path: string): string {
  return /^.*?\/node_modules(?=\/)/.exec(path)?.[0] ?? path;
}

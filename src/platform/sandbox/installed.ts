import {existsSync, realpathSync} from 'node:fs';
import {resolve} from 'node:path';
import {findProgram} from '../process/find-program.ts';
import type {Environment} from '../runtimes/runtime.ts';
import {isInSystem, type View} from './bubblewrap.ts';

/** What a sandbox must show for these programs to be found on PATH and run, wherever they are installed. */
export function installed(names: readonly string[], environment: Environment): Pick<View, 'readable' | 'links'> {
  const found = names.flatMap((name) => findProgram(name, environment) ?? []);
  const needed = [...found, ...librariesOfNode().filter((path) => existsSync(path))];
  const links = Object.fromEntries(needed.map((path) => [path, realpathSync(path)]));
  return {links, readable: Object.values(links).map(withDependencies)};
}

/** What npm installed needs the packages beside it. */
export function withDependencies(path: string): string {
  return /^.*?\/node_modules(?=\/)/.exec(path)?.[0] ?? path;
}

let libraries: string[] | undefined;

/** A Node from conda or Homebrew loads libraries that lie outside the system's folders. */
function librariesOfNode(): string[] {
  if (libraries) return libraries;
  // A report would otherwise look up the name of each socket's address.
  Object.assign(process.report, {excludeNetwork: true});
  const {sharedObjects} = process.report.getReport() as {sharedObjects: string[]};
  const paths = sharedObjects.filter((path) => /^\/.*\.so[.\d]*$/.test(path)).map((path) => resolve(path));
  return (libraries = paths.filter((path) => !isInSystem(path)));
}

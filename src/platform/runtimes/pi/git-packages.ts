import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import * as z from 'zod';
import {lookUp} from '../../files/look-up.ts';

const LONGEST_SETTINGS = 1024 * 1024;
const IS_GIT = /^(?:git:|(?:https?|ssh):\/\/)/i;
const ADDRESS = /^(?:git:(?!\/\/)\s*)?(?:\w+:\/\/)?(?:[^@/]+@)?([\w.-]+)(?::\d+\/|[:/])([\w./~-]+)(?:[@#](\S+))?$/;

const settingsSchema = z.object({
  packages: z.array(z.union([z.string(), z.object({source: z.string()}).transform(({source}) => source)]).catch('')),
});

export interface GitPackage {
  source: string;
  /** Where pi keeps it, below a folder named `git`: the host, then the repository's path. */
  place: string;
  ref: string | undefined;
}

/** The git packages that the `settings.json` in a folder declares. What cannot be read is for pi to complain of. */
export function gitPackages(folder: string): GitPackage[] {
  const file = join(folder, 'settings.json');
  try {
    const found = lookUp(file);
    if (!found?.isFile() || found.size > LONGEST_SETTINGS) return [];
    const {packages} = settingsSchema.parse(JSON.parse(readFileSync(file, 'utf8').trim()));
    return packages.flatMap((source) => gitPackage(source.trim()) ?? []);
  } catch {
    return [];
  }
}

function gitPackage(source: string): GitPackage | undefined {
  const [, host, path, ref] = (IS_GIT.test(source) && ADDRESS.exec(source)) || [];
  if (!host || !path) return undefined;
  const parts = [host, ...path.replace(/(\.git)?\/?$/, '').split('/')];
  const isSound = parts.length >= 3 && parts.every((part) => !/^\.{0,2}$/.test(part));
  return isSound ? {source, place: parts.join('/'), ref} : undefined;
}

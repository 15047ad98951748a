import {readFileSync} from 'node:fs';
import {homedir} from 'node:os';
import {resolve} from 'node:path';
import {lookUp} from '../files/look-up.ts';
import {looksSecret, rememberSecret} from '../guard/redact.ts';
import type {Variables} from './profile-schema.ts';
import type {Config} from './schema.ts';

const MAX_SECRET_BYTES = 64 * 1024;

/** The variables that config.yaml gives a project's agents, but for those that are `left` out. Files are read now. */
export function readVariables(config: Config, project: string, stateFolder: string, left: readonly string[] = []) {
  const variables = {...config.env, ...config.projects.find(({name}) => name === project)?.env};
  const wanted = Object.entries(variables).filter(([name]) => !left.includes(name));
  return Object.fromEntries(wanted.map(([name, value]) => [name, readVariable(name, value, stateFolder)]));
}

/** Reads every variable, so that its secret is known before any agent can print it. Returns what is wrong. */
export function checkVariables(config: Config, stateFolder: string): string[] {
  const all = [config, ...config.projects].flatMap(({env}) => Object.entries(env));
  return all.flatMap(([name, value]) => {
    try {
      readVariable(name, value, stateFolder);
      return [];
    } catch (error) {
      return (error as Error).message;
    }
  });
}

/** For showing. Any value may be a key, whatever its name. */
export function withoutValues(variables: Variables): Variables {
  const hidden = Object.entries(variables).map(([name, value]) => [name, typeof value === 'string' ? '***' : value]);
  return Object.fromEntries(hidden) as Variables;
}

function readVariable(name: string, value: Variables[string], stateFolder: string): string {
  const text = typeof value === 'string' ? value : readSecret(`env.${name}`, value.file, stateFolder);
  if (typeof value !== 'string' || looksSecret(name)) rememberSecret(text);
  return text;
}

/** `key` is where config.yaml names the file. */
export function readSecret(key: string, path: string, stateFolder: string): string {
  const file = resolve(stateFolder, path.replace(/^~(?=\/)/, homedir()));
  const unusable = (why: string) => new Error(`${key}: the secret file ${file} ${why}`);
  const found = lookUp(file);
  if (!found?.isFile()) throw unusable(found ? 'is not a file' : 'is missing');
  if (found.size > MAX_SECRET_BYTES) throw unusable('is larger than the limit of 64 KiB');

  // Trimming takes a byte order mark too.
  const text = readFileSync(file, 'utf8').trim();
  if (text.includes('\0')) throw unusable('is not UTF-8 text');
  if (!text) throw unusable('is empty');
  return text;
}

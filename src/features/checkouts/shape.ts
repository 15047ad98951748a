import {hash} from 'node:crypto';
import {appendFile} from 'node:fs/promises';
import {homedir} from 'node:os';
import {basename, join, resolve} from 'node:path';
import type {Config} from '../../platform/config/schema.ts';
import {readTail} from '../../platform/files/read-file.ts';
import {writeFile} from '../../platform/files/write-file.ts';
import {configText, type Setting} from '../../platform/git/config-text.ts';
import {redactUrls} from '../../platform/guard/redact.ts';
import {shellCommand} from '../../platform/process/shell-quote.ts';

export type Declared = Config['projects'][number];

const MAX_SHAPE_BYTES = 16 * 1024 * 1024;

/** git names this address when it refuses the push. */
export const NO_PUSHES = '/caco-allows-no-pushes-here';

/** In the daemon's own git, these would prune borrowed objects, run an agent's files, or change what git prints. */
const FOR_CHECKOUTS_ONLY =
  /^(gc|maintenance|filter|diff|merge|index|feature|submodule|log|color)\.|^receive\.autogc$|^core\.(hookspath|fsmonitor|splitindex|untrackedcache|ignorestat)$/i;

/** What config.yaml gives every clone of a project. */
export interface Shape {
  settings: Setting[];
  /** The folders that are checked out. With none, all are. */
  sparse: string[];
  pushesToOrigin: boolean;
  /** Changes with whatever calls for a fresh canonical repository, and not with any secret. */
  cacheIdentity: string;
}

export function shapeFrom(declared: Declared | undefined, stateFolder: string): Shape {
  const {git, remotes = [], integration} = declared ?? {};
  const sparse = git?.sparse ?? [];
  const key = git?.ssh_key && resolve(stateFolder, git.ssh_key.replace(/^~(?=\/)/, homedir));
  const wanted: [string, string | undefined][] = [
    ...Object.entries(git?.config ?? {}).flatMap(([name, values]) =>
      [values].flat().map((value): [string, string] => [name, String(value)]),
    ),
    ['core.sshCommand', key && shellCommand(['ssh', '-i', key, '-o', 'IdentitiesOnly=yes'])],
    ['user.name', git?.identity.name],
    ['user.email', git?.identity.email],
  ];
  for (const {name, url, push} of remotes) {
    if (name === 'origin' || !url) continue;
    wanted.push([`remote.${name}.url`, url], [`remote.${name}.fetch`, `+refs/heads/*:refs/remotes/${name}/*`]);
    if (!push) wanted.push([`remote.${name}.pushurl`, NO_PUSHES]);
  }

  const topology = remotes.map(({name, url, push}) => JSON.stringify([name, url && redactUrls(url), push]));
  const identity = [sparse.toSorted(), topology.toSorted(), integration?.reintegrate_target, integration?.pr_base];
  return {
    settings: wanted.filter((setting): setting is [string, string] => setting[1] !== undefined),
    sparse,
    pushesToOrigin: remotes.find(({name}) => name === 'origin')?.push ?? true,
    cacheIdentity: hash('sha256', JSON.stringify(identity)).slice(0, 16),
  };
}

/**
 * A shape is kept on disk for each canonical repository, also before that is cloned. So the agents of a project that
 * has been given another remote, or removed, still have the key to their own.
 */
export function saveShape(canonical: string, shape: Shape): void {
  const text = JSON.stringify(shape);
  if (text === readTail(shapeFile(canonical, 'json'), MAX_SHAPE_BYTES)) return;
  writeFile(
    shapeFile(canonical, 'gitconfig'),
    configText(shape.settings.filter(([key]) => !FOR_CHECKOUTS_ONLY.test(key))),
  );
  writeFile(shapeFile(canonical, 'json'), text);
}

export function shapeOf(canonical: string): Shape {
  const text = readTail(shapeFile(canonical, 'json'), MAX_SHAPE_BYTES);
  return text ? (JSON.parse(text) as Shape) : shapeFrom(undefined, '/');
}

export function shapeFile(canonical: string, ending: 'json' | 'gitconfig'): string {
  return join(canonical, '../../shapes', `${basename(canonical, '.git')}.${ending}`);
}

/** The `config` of a git call that reaches the project's remote from outside its canonical repository. */
export function withShape(canonical: string): string[] {
  return [`include.path=${shapeFile(canonical, 'gitconfig')}`];
}

export async function addSettings(gitFolder: string, settings: readonly Setting[]): Promise<void> {
  if (settings.length > 0) await appendFile(join(gitFolder, 'config'), configText(settings));
}

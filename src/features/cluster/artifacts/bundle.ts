import {hash} from 'node:crypto';
import {lstatSync, realpathSync} from 'node:fs';
import {dirname, isAbsolute, join, relative} from 'node:path';
import * as z from 'zod';
import * as input from '../../../../daemon-client/catalog/inputs.ts';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {agentTypes} from '../../../../daemon-client/records/agent.ts';
import {oneLine} from '../../../../daemon-client/text.ts';
import {checkFile, checkYaml} from '../../../platform/config/yaml-document.ts';
import {liesWithin} from '../../../platform/files/lies-within.ts';
import {lookUp} from '../../../platform/files/look-up.ts';

const MOST_FILES = 256;
const MOST_BYTES = 1024 ** 3;

/** Where a microVM's breadcrumbs are kept, and where they are looked for if the manifest does not say. */
export const BREADCRUMBS = {
  console_log: 'logs/microvm-console.log',
  supervisor_log: 'logs/microvm-supervisor.log',
  checkpoint: 'microvm/checkpoint.json',
} as const;
export const BREADCRUMB_KEYS = Object.keys(BREADCRUMBS) as (keyof typeof BREADCRUMBS)[];

const words = () => input.text(1024).transform(oneLine);
const file = () => input.path().optional();
const files = () => z.array(input.path()).max(MOST_FILES).default([]);

const manifestSchema = () =>
  z.object({
    version: z.literal(1, 'must be 1').default(1),
    agent: z
      .object({
        id: input.agentId().optional(),
        name: input.agentName().default('imported'),
        project: input.projectName().optional(),
        type: z.enum(agentTypes).default('command'),
        goal: input.text(64 * 1024).default(''),
        base: input.label().optional(),
        state: z.enum(['completed', 'failed', 'stopped']).default('stopped'),
        reason: words().optional(),
        exit_code: z.int().optional(),
      })
      .prefault({}),
    base_commit: z
      .string()
      .regex(/^[\da-f]{7,64}$/i, "must be a commit's hash")
      .optional(),
    git_bundle: file(),
    patches: files(),
    tarballs: files(),
    results: files(),
    log: file(),
    recording: file(),
    microvm: z
      .object({
        ...{backend: words().optional(), checkpoint_kind: words().optional(), checkpoint_reason: words().optional()},
        ...{console_log: file(), supervisor_log: file(), checkpoint: file()},
      })
      .prefault({}),
  });
export type Manifest = z.infer<ReturnType<typeof manifestSchema>>;

export interface Bundle {
  /** The manifest's own, or else one that follows from its text, so that a repeat finds the same agent. */
  id: string;
  manifest: Manifest;
  /** Each path that the manifest names, as it is written there, with its path in the bundle. */
  files: Map<string, string>;
  folder: string;
  warnings: string[];
}

/** Reads a manifest, and checks every file that it names before any is read. */
export function openBundle(given: string): Bundle {
  const path = lookUp(given)?.isDirectory() ? join(given, 'manifest.json') : given;
  let digest = '';
  const checked = checkFile(path, (text) => {
    digest = hash('sha256', text.replace(/\s/g, '')).slice(0, 16);
    // JSON is YAML, and so each error has its line.
    return checkYaml(manifestSchema(), text, path);
  });
  if (!checked?.value) throw badBundle(checked?.errors.slice(0, 5).join('\n') ?? `There is no file ${path}`);

  const {value: manifest, warnings} = checked;
  const folder = realpathSync(dirname(path));
  const {microvm, git_bundle: commits, patches, tarballs, results, log, recording} = manifest;
  for (const key of BREADCRUMB_KEYS) if (lookUp(join(folder, BREADCRUMBS[key]))) microvm[key] ??= BREADCRUMBS[key];
  const crumbs = BREADCRUMB_KEYS.map((key) => microvm[key]);
  const named = [commits, ...patches, ...tarballs, ...results, log, recording, ...crumbs];
  const found = new Map(named.flatMap((name) => (name === undefined ? [] : [[name, locate(folder, name)] as const])));
  if (found.size === 0) throw badBundle([`${path} names no file`, ...warnings].join('\n'));

  const bytes = [...found.values()].reduce((sum, inner) => sum + lstatSync(join(folder, inner)).size, 0);
  if (bytes > MOST_BYTES) throw badBundle("The bundle's files are larger than the limit of 1 GiB in all");
  return {id: manifest.agent.id ?? digest, manifest, files: found, folder, warnings};
}

export function pathOf({folder, files}: Bundle, name: string): string {
  return join(folder, String(files.get(name)));
}

export function badBundle(message: string): Refusal {
  return new Refusal('artifacts_invalid', message, {guidance: 'Nothing was imported. Correct it and try again.'});
}

function locate(folder: string, name: string): string {
  const path = join(folder, name);
  const inner = relative(folder, path);
  if (isAbsolute(name)) throw badBundle(`${oneLine(name)} must be relative to the manifest`);
  if (inner.split('/')[0] === '..') throw badBundle(`${oneLine(name)} is outside the bundle`);
  if (!lookUp(path)) throw badBundle(`The bundle has no file ${oneLine(name)}`);
  if (!liesWithin(folder, path)) throw badBundle(`${oneLine(name)} is a link, or lies behind one`);
  if (!lstatSync(path).isFile()) throw badBundle(`${oneLine(name)} is not a plain file`);
  return inner;
}

import {join} from 'node:path';
import * as z from 'zod';
import {Refusal} from '../../../daemon-client/errors.ts';
import {parseJson} from '../../platform/files/parse-json.ts';
import {readTail} from '../../platform/files/read-file.ts';
import {writeJson} from '../../platform/files/write-file.ts';

export const MANIFEST = 'backup.json';
export const DATABASE = 'caco.db';
/** A `.gitignore`, for a backup that is made inside a repository. */
export const IGNORE_ALL = '# A backup of Caco, which holds keys.\n*\n';

const manifestSchema = () =>
  z.object({
    format: z.literal(1),
    created_at: z.iso.datetime(),
    /** The paths in the store begin with this. */
    state_folder: z.string(),
  });
type Manifest = z.infer<ReturnType<typeof manifestSchema>>;

export function writeManifest(backup: string, manifest: Manifest): void {
  writeJson(join(backup, MANIFEST), manifest);
}

export function readManifest(backup: string): Manifest {
  const manifest = manifestIn(backup);
  if (manifest) return manifest;
  throw new Refusal('backup_invalid', `${backup} has no ${MANIFEST} that this Caco can read`, {
    guidance: 'Name the folder that `caco backup --into` made. If a newer Caco made it, upgrade.',
  });
}

/** A daemon would take its checkouts for deleted and its agents for dead, and write that into the backup. */
export function refuseIfBackup(stateFolder: string): void {
  if (!manifestIn(stateFolder)) return;
  throw new Refusal('backup_invalid', `CACOPHONY_DIR is ${stateFolder}, which is a backup`, {
    guidance: 'Set it to a new folder, and run `caco backup restore` with that backup.',
  });
}

function manifestIn(folder: string): Manifest | undefined {
  return manifestSchema().safeParse(parseJson(readTail(join(folder, MANIFEST), 64 * 1024) ?? '')).data;
}

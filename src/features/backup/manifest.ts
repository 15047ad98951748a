import {join} from 'node:path';
import * as z from 'zod';
import {Refusal} from '../../../daemon-client/errors.ts';
import {readTail} from '../../platform/files/read-file.ts';
import {writeJson} from '../../platform/files/write-file.ts';
import {parseJson} from '../../platform/llm/parse-json.ts';

export const MANIFEST = 'backup.json';
export const DATABASE = 'caco.db';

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
  const manifest = manifestSchema().safeParse(parseJson(readTail(join(backup, MANIFEST), 64 * 1024) ?? '')).data;
  if (manifest) return manifest;
  throw new Refusal('backup_invalid', `${backup} has no ${MANIFEST} that this Caco can read`, {
    guidance: 'Name the folder that `caco backup --into` made. If a newer Caco made it, upgrade.',
  });
}

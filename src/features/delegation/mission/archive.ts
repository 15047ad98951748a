import {readdirSync, renameSync} from 'node:fs';
import {dirname, join} from 'node:path';
import type {Output} from '../../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {kindAt, makeFolder} from './safe-files.ts';

const ARCHIVED = ['goal.md', 'plan.md', 'notes'];
/** The files gather here, so that a repeat after a daemon was killed ends with one archive and not two halves. */
const GATHERING = 'unfinished';

/** Moves the goal, the plan and the notes into a folder of their own. It reads none of them. */
export function archive(folder: string, now: Date): Output<'agi.archive'> {
  const present = ARCHIVED.filter((name) => kindAt(join(folder, name)));
  if (present.length === 0 && !kindAt(join(folder, 'archive', GATHERING))) return {folder: null, archived: []};

  // The files of another goal are not mixed in, or overwritten.
  if (present.some((name) => kindAt(join(gatheringIn(folder), name)))) seal(gatheringIn(folder), now);
  const gathering = gatheringIn(folder);
  for (const name of present) renameSync(join(folder, name), join(gathering, name));
  const archived = readdirSync(gathering).sort();
  return {folder: seal(gathering, now), archived};
}

function gatheringIn(folder: string): string {
  const gathering = makeFolder(folder, 'archive', GATHERING);
  if (gathering) return gathering;
  throw new Refusal('mission_file_unusable', `A link or a file is in the way of ${join(folder, 'archive')}`, {
    guidance: 'Move it, and try again. Nothing was archived.',
  });
}

function seal(gathering: string, now: Date): string {
  const stem = join(dirname(gathering), now.toISOString().replace(/[-:]|\.\d+/g, ''));
  let path = stem;
  for (let number = 2; kindAt(path); number += 1) path = `${stem}-${number}`;
  renameSync(gathering, path);
  return path;
}

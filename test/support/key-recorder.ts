import {existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {until} from './until.ts';

/** Starts an agent that first prints `setUp`, and then records every byte that it is sent. */
export async function spawnKeyRecorder(fleet, name, setUp = '') {
  const file = join(fleet.folder, `${name}.keys`);
  await fleet.spawn(name, `stty raw -echo; printf '${setUp}${name} listens'; exec cat >'${file}'`);
  const received = () => (existsSync(file) ? readFileSync(file, 'utf8') : '');
  return {
    received,
    /** Resolves to all that it has been sent, once that ends with this text. */
    upTo: (end) =>
      until(
        `${name} to get ${end}`,
        () => received().endsWith(end) && received(),
        () => JSON.stringify(received()),
      ),
  };
}

import {mkdirSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';

export const SIZE = {columns: 200, rows: 50};
export const END_OF_FRAME = '\x1b[?2026l';
export const IDLE_COMMAND = 'echo idle; exec cat';

export async function spawnMany(fleet, from, to, mode) {
  const order = {command: IDLE_COMMAND, cwd: fleet.repository, environment: fleet.environment, [mode]: true};
  for (let index = from; index < to; index += 1) {
    await fleet.client.call('agent.new', {...order, name: `agent-${index}`});
  }
}

export function fillRepository(fleet, files) {
  for (let number = 0; number < files; number += 1) {
    const folder = join(fleet.repository, `src/${number % (files / 100)}`);
    mkdirSync(folder, {recursive: true});
    writeFileSync(join(folder, `${number}.txt`), `file ${number}\n`);
  }
  fleet.git(['config', 'gc.auto', '0']);
  fleet.git(['add', '--all']);
  fleet.git(['commit', '--quiet', '--message', 'Many files']);
}

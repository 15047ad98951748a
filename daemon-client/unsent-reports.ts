import {existsSync, mkdirSync, readdirSync, renameSync, writeFileSync} from 'node:fs';

const MOST_FILES = 32;
const SAFE_NAME = /^\w{1,40}$/;

/** Keeps the latest report of each event as `unsent/<event>.json`, for the next daemon. */
export function leaveUnsent(runFolder: string, event: string, body: string): void {
  const folder = `${runFolder}/unsent`;
  const file = `${folder}/${SAFE_NAME.test(event) ? event : 'other'}.json`;
  // The folder of a run that has been cleared away is not made again.
  if (!existsSync(runFolder)) return;
  mkdirSync(folder, {recursive: true, mode: 0o700});
  if (!existsSync(file) && readdirSync(folder).length >= MOST_FILES) return;

  // Only a whole file ends in .json.
  const draft = `${folder}/${process.pid}.draft`;
  writeFileSync(draft, body, {mode: 0o600});
  renameSync(draft, file);
}

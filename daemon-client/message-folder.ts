import {mkdirSync, readdirSync, readFileSync, renameSync, statSync, watch} from 'node:fs';
import {join} from 'node:path';

const POLL_MS = 1000;

/** The paths of the messages that wait in a folder, oldest first. */
export function waitingMessages(folder: string): string[] {
  const writtenAt = (path: string) => statSync(path, {throwIfNoEntry: false})?.mtimeMs ?? 0;
  return readdirSync(folder, {withFileTypes: true})
    .filter((entry) => entry.isFile() && entry.name.endsWith('.txt'))
    .map(({name}) => join(folder, name))
    .sort((one, other) => writtenAt(one) - writtenAt(other) || one.localeCompare(other, 'en', {numeric: true}));
}

/** Whether a message that waits may reach the model in the middle of a turn. */
export function isSteering(path: string): boolean {
  return readFileSync(path, 'utf8').startsWith('[caco-steer ');
}

/** Only one rename can succeed, so a message is taken once. This throws if it was taken or withdrawn first. */
export function claimMessage(path: string): string {
  // The daemon may remove a file as soon as it is taken.
  const text = readFileSync(path, 'utf8');
  renameSync(path, path.replace(/\.txt$/, '.taken'));
  return text;
}

/** Calls back when the folder may have changed, until the function that it returns is called. */
export function watchFolder(folder: string, onChange: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  const poll = () => void (timer ??= setInterval(onChange, POLL_MS).unref());
  try {
    mkdirSync(folder, {recursive: true, mode: 0o700});
    const watcher = watch(folder, {persistent: false}, onChange).on('error', poll);
    return () => {
      watcher.close();
      clearInterval(timer);
    };
  } catch {
    // By default Linux lets only 128 processes of a user watch files, which a large fleet can reach.
    poll();
    return () => clearInterval(timer);
  }
}

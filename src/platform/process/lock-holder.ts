import {readdirSync, readFileSync, readlinkSync, realpathSync} from 'node:fs';
import {execa} from 'execa';

/**
 * The pid of a process that may hold one of git's lock files, if there is any. git closes the file while it waits for
 * an editor or a hook, so every git that runs in the working tree counts. Throws if the system will not say.
 */
export async function lockHolder(lock: string, workTree: string): Promise<number | undefined> {
  const [file, folder] = [realpathSync(lock), realpathSync(workTree)];
  return process.platform === 'linux' ? askProc(file, folder) : askLsof(file, folder);
}

function askProc(file: string, folder: string): number | undefined {
  const holds = (pid: string) => {
    try {
      const isGit = readFileSync(`/proc/${pid}/comm`, 'utf8').startsWith('git');
      if (isGit && `${linkAt(`/proc/${pid}/cwd`)}/`.startsWith(`${folder}/`)) return true;
      return readdirSync(`/proc/${pid}/fd`).some((descriptor) => linkAt(`/proc/${pid}/fd/${descriptor}`) === file);
    } catch {
      // It has ended, or it is another user's and cannot enter the state folder.
      return false;
    }
  };
  const pid = readdirSync('/proc').find((name) => /^\d+$/.test(name) && holds(name));
  return pid === undefined ? undefined : Number(pid);
}

function linkAt(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** git moves to the top of its working tree as it starts. */
async function askLsof(file: string, folder: string): Promise<number | undefined> {
  for (const query of [
    ['--', file],
    ['-a', '-c', 'git', '-d', 'cwd', '--', folder],
  ]) {
    const {stdout, exitCode} = await execa('lsof', ['-t', ...query], {timeout: 10_000, reject: false});
    if (exitCode === undefined) throw new Error('lsof is missing or does not answer');
    if (stdout) return Number.parseInt(stdout);
  }
  return undefined;
}

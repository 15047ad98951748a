import {readlinkSync, realpathSync} from 'node:fs';
import {homedir} from 'node:os';
import {basename, dirname, join, resolve} from 'node:path';
import {fileURLToPath} from 'node:url';

const ODD_SPACES = /[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g;
const MOST_LINKS = 40;

/** The file that pi would really write for this path, if that is outside the folder. */
export function outsidePath(path: string, folder: string): string | undefined {
  const file = followLinks(resolve(folder, expand(path)));
  return `${file}/`.startsWith(join(realpathSync(folder), '/')) ? undefined : file;
}

/** pi's tools read a path in these ways. */
function expand(path: string): string {
  const plain = path.replace(ODD_SPACES, ' ').replace(/^@/, '');
  return plain.startsWith('file://') ? fileURLToPath(plain) : plain.replace(/^~(?=\/|$)/, homedir);
}

/** As `realpath`, for a file that need not exist yet, and that may be a link to one that does not. */
function followLinks(path: string, linksLeft = MOST_LINKS): string {
  const real = attempt(() => realpathSync.native(path));
  if (real) return real;
  const parent = followLinks(dirname(path), linksLeft);
  const target = linksLeft > 0 && attempt(() => readlinkSync(path));
  return target ? followLinks(resolve(parent, target), linksLeft - 1) : join(parent, basename(path));
}

function attempt(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

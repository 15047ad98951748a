import {closeSync, constants, fstatSync, openSync, readSync} from 'node:fs';

/**
 * Reads the end of a file that an agent can reach. Whatever is missing or not a regular file, such as a link or a FIFO,
 * reads as nothing.
 */
export function readTail(path: string, maxBytes: number): string | undefined {
  const descriptor = openRegular(path);
  if (descriptor === undefined) return undefined;
  try {
    const found = fstatSync(descriptor);
    if (!found.isFile()) return undefined;
    const bytes = Buffer.alloc(Math.min(found.size, maxBytes));
    const length = readSync(descriptor, bytes, 0, bytes.length, found.size - bytes.length);
    return bytes.toString('utf8', 0, length);
  } finally {
    closeSync(descriptor);
  }
}

/** As `readTail`, but from an offset. It also gives the file's size. */
export function readFrom(path: string, offset: number, maxBytes: number): {bytes: Buffer; size: number} | undefined {
  const descriptor = openRegular(path);
  if (descriptor === undefined) return undefined;
  try {
    const found = fstatSync(descriptor);
    if (!found.isFile()) return undefined;
    const bytes = Buffer.alloc(Math.max(0, Math.min(found.size - offset, maxBytes)));
    return {bytes: bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, offset)), size: found.size};
  } finally {
    closeSync(descriptor);
  }
}

function openRegular(path: string): number | undefined {
  try {
    return openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP', 'ENXIO'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

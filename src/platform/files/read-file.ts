import {closeSync, constants, fstatSync, openSync, readSync} from 'node:fs';

/**
 * Reads the end of a file that an agent can reach. Whatever is missing or not a regular file, such as a link or a FIFO,
 * reads as nothing.
 */
export function readTail(path: string, maxBytes: number): string | undefined {
  return readPart(path, (size) => Math.max(0, size - maxBytes), maxBytes)?.bytes.toString('utf8');
}

/** As `readTail`, but from an offset. */
export function readFrom(path: string, offset: number, maxBytes: number): Part | undefined {
  return readPart(path, () => offset, maxBytes);
}

interface Part {
  bytes: Buffer;
  /** The size of the whole file. */
  size: number;
}

function readPart(path: string, offsetFor: (size: number) => number, maxBytes: number): Part | undefined {
  const descriptor = openRegular(path);
  if (descriptor === undefined) return undefined;
  try {
    const found = fstatSync(descriptor);
    if (!found.isFile()) return undefined;
    const offset = offsetFor(found.size);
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

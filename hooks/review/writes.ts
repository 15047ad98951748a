let latest: Promise<unknown> = Promise.resolve();

/** Marks and comments reach the daemon in the order of their keys. */
export function inTurn<Result>(write: () => Promise<Result>): Promise<Result> {
  const written = latest.then(write);
  latest = written.catch(() => undefined);
  return written;
}

/** A read that a write overtook is made again, or it would take that mark or comment off the screen. */
export async function afterWrites<Result>(read: () => Promise<Result>): Promise<Result> {
  const awaited = latest;
  await awaited;
  const result = await read();
  return awaited === latest ? result : afterWrites(read);
}

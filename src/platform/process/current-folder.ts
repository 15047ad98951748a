/** A shell can stay in a folder that has been deleted, and most commands work from there too. */
export function currentFolder(): string | undefined {
  try {
    return process.cwd();
  } catch {
    return undefined;
  }
}

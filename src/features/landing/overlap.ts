/** The folders above a path, nearest first. */
export function foldersOf(path: string): string[] {
  const end = path.lastIndexOf('/');
  return end < 0 ? [] : [path.slice(0, end), ...foldersOf(path.slice(0, end))];
}

/** Returns a test of whether a path is one of these, lies below one, or is a folder above one. */
export function meets(paths: readonly string[]): (path: string) => boolean {
  const [files, folders] = [new Set(paths), new Set(paths.flatMap(foldersOf))];
  return (path) => files.has(path) || folders.has(path) || foldersOf(path).some((folder) => files.has(folder));
}

/** Up to three names, for a sentence. */
export function someOf(files: readonly string[]): string {
  const more = files.length - 3;
  return files.slice(0, 3).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

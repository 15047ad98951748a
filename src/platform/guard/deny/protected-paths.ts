import {basename, dirname, join} from 'node:path';
import {isGlob, matchesMost, mayMatch} from './glob.ts';
import type {Shell} from './shell/shell.ts';

const list = (text: string) => text.split(' ');

/** Nothing in these is an ordinary user's to delete. */
const SYSTEM_TREES = list('/bin /boot /etc /lib /lib32 /lib64 /proc /sbin /sys /usr /var/lib /System /Library');
export const SCRATCH_FOLDERS = list('/tmp /var/tmp /private/tmp');
const SYSTEM_FOLDERS = [
  ...SYSTEM_TREES,
  ...SCRATCH_FOLDERS,
  ...list('/dev /media /mnt /nix /opt /run /snap /srv /var/log /Applications /Volumes /private/etc /private/var'),
];
const HOMES = list('/root /home/* /Users/*');
const GITS_OWN = list('objects refs');
const STORE_FILES = list('caco.db caco.db-wal');
const MOST_MATCHES = 500;

const partsOf = (path: string) => path.split('/').filter(Boolean);

/** What would be lost with everything at an absolute path, which may be a pattern. */
export function lossAt(path: string, shell: Shell): string | undefined {
  const {disk} = shell;
  let folder = path;
  while (matchesMost(basename(folder))) folder = dirname(folder);
  // The last link of a path is itself deleted, unless something follows it.
  const real = folder === path ? join(disk.real(dirname(path)), basename(path)) : disk.real(folder);
  return [...new Set([folder, real])]
    .map((each) => landmarkAt(each, shell) ?? repositoryAt(each, shell) ?? partOfLandmark(each, shell))
    .find(Boolean);
}

/** The root, a home, the state folder or a system folder, if the path is one or holds one. */
export function landmarkAt(path: string, {place, disk}: Shell): string | undefined {
  const holdsOwn = (own: string) => holds(path, own) || holds(path, disk.real(own));
  if (path === '/') return 'the root folder';
  if (SYSTEM_FOLDERS.some((folder) => holds(path, folder))) return 'a system folder';
  if (holdsOwn(place.home) || HOMES.some((home) => holds(path, home))) return 'a home folder';
  return holdsOwn(place.stateFolder) ? "Caco's state folder" : undefined;
}

/** Whether an absolute path, which may be a pattern, names a file of Caco's store. */
export function isStore(path: string, {place}: Shell): boolean {
  const depth = partsOf(place.stateFolder).length + 1;
  return partsOf(path).length === depth && STORE_FILES.some((file) => holds(path, join(place.stateFolder, file)));
}

function partOfLandmark(path: string, {place, disk}: Shell): string | undefined {
  const isIn = (folder: string | undefined) =>
    folder !== undefined && (lies(path, folder) || lies(path, disk.real(folder)));
  if (isIn(place.stateFolder)) {
    const isAgentsWork = ['checkout', 'result'].some((name) => isIn(join(place.stateFolder, 'agents/*/*', name)));
    return isAgentsWork ? undefined : "a part of Caco's state folder";
  }
  if ([place.home, disk.repositoryAround(place.cwd), ...(place.repositories ?? [])].some(isIn)) return undefined;
  return SYSTEM_TREES.some((tree) => lies(path, tree)) ? 'a system folder' : undefined;
}

function repositoryAt(path: string, shell: Shell): string | undefined {
  const {place, disk} = shell;
  const isGits = (name: string) => name.startsWith('.') && mayMatch(name, '.git');
  const name = basename(path);
  if (isGits(name) || (isGits(basename(dirname(path))) && GITS_OWN.some((own) => mayMatch(name, own)))) {
    return "a repository's history";
  }
  const current = disk.repositoryAround(place.cwd);
  const known = [...(place.repositories ?? []), ...(current ? [current] : [])];
  shell.spend(known.length / 4);
  if (known.some((each) => holds(path, each) || holds(path, disk.real(each)))) return 'a repository';

  // A folder of the operator's may hold their projects. One inside a project holds only what was fetched for it.
  const mayHoldProjects = lies(path, place.home) && !(current && lies(path, current)) && !path.includes('/.');
  const found = [...matchesOf(path, shell), ...(mayHoldProjects ? matchesOf(join(path, '*'), shell) : [])];
  return found.some((each) => disk.isRepository(each)) ? 'a repository' : undefined;
}

function matchesOf(pattern: string, shell: Shell): string[] {
  if (!isGlob(pattern)) return [pattern];
  const step = (folder: string, part: string) => {
    const names = isGlob(part) ? shell.disk.names(folder) : [part];
    shell.spend((names.length * (1 + part.length / 16)) / 16);
    return names.filter((name) => mayMatch(part, name)).map((name) => join(folder, name));
  };
  return partsOf(pattern).reduce(
    (folders, part) => folders.flatMap((folder) => step(folder, part)).slice(0, MOST_MATCHES),
    ['/'],
  );
}

/** Whether the path is that folder, or one above it. */
function holds(path: string, folder: string): boolean {
  const [parts, folders] = [partsOf(path), partsOf(folder)];
  return parts.length <= folders.length && parts.every((part, index) => fits(part, folders[index] ?? ''));
}

/** Whether the path is somewhere below that folder. */
export function lies(path: string, folder: string): boolean {
  const [parts, folders] = [partsOf(path), partsOf(folder)];
  return parts.length > folders.length && folders.every((name, index) => fits(parts[index] ?? '', name));
}

function fits(part: string, name: string): boolean {
  return name === '*' || mayMatch(part, name);
}

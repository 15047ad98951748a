import {constants, lstatSync} from 'node:fs';
import {cp, readdir} from 'node:fs/promises';
import {basename, join} from 'node:path';
import {lookUp} from '../../platform/files/look-up.ts';

/** These are made anew, belong to running processes, or are copied another way. Files of the operator's own are kept. */
const NOT_COPIED = [
  ...['agents', 'projects', 'bin', 'logs', 'cluster', 'scratch', 'observed', 'stand', 'staged', 'headless', 'sandbox'],
  ...['pi', 'pi-packages', 'operator.token', 'guard.json', 'tmux.conf', 'reserve'],
];
/** A checkout is not among them, since its checkpoints are in the canonical repository. */
const OF_AN_AGENT = [
  'agent.json',
  'environment.json',
  'result',
  'logs',
  'runs/recording',
  'mission',
  'artifacts',
  'microvm',
];

/** Copies all but the store. Do that first, and every commit that it names is in the copy. */
export async function copyState(stateFolder: string, backup: string, agents: readonly {project: string; id: string}[]) {
  const copy = (path: string, wanted: (source: string) => boolean = () => true) =>
    copyTree(join(stateFolder, path), join(backup, path), wanted);

  for (const name of await readdir(stateFolder)) {
    if (!NOT_COPIED.includes(name) && !/^(caco\.db|daemon\.lock)/.test(name)) await copy(name);
  }
  for (const {project, id} of agents) for (const name of OF_AN_AGENT) await copy(join('agents', project, id, name));

  const projects = join(stateFolder, 'projects');
  for (const name of lookUp(projects) ? (await readdir(projects)).filter((one) => one.endsWith('.git')) : []) {
    // Refs only ever pass from loose to packed, and objects are only ever added, so in this order none is missed.
    const later = ['packed-refs', 'packed-refs.new', 'objects'].map((part) => join(projects, name, part));
    await copy(join('projects', name), (source) => !later.includes(source) && !source.endsWith('.lock'));
    await copy(join('projects', name, 'packed-refs'));
    await copy(join('projects', name, 'objects'), (source) => !basename(source).startsWith('tmp_'));
  }
}

/** Links stay links, and sockets and pipes are left out. A file may vanish meanwhile, and the copy is then made again. */
export async function copyTree(
  from: string,
  to: string,
  wanted: (source: string) => boolean,
  tries = 5,
): Promise<void> {
  const filter = (source: string) => {
    const found = lstatSync(source, {throwIfNoEntry: false});
    const isPlain = found && (found.isFile() || found.isDirectory() || found.isSymbolicLink());
    return Boolean(isPlain) && !source.endsWith('.draft') && wanted(source);
  };
  if (!lstatSync(from, {throwIfNoEntry: false})) return;
  try {
    await cp(from, to, {recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE, filter});
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT' || tries === 1) throw error;
    await copyTree(from, to, wanted, tries - 1);
  }
}

import {createHash} from 'node:crypto';
import {existsSync, lstatSync, realpathSync} from 'node:fs';
import {join, resolve, sep} from 'node:path';
import {lookUp} from '../../files/look-up.ts';
import {writeFile} from '../../files/write-file.ts';
import {shellCommand} from '../../process/shell-quote.ts';
import type {Launch} from '../runtime.ts';
import {gitPackages, type GitPackage} from './git-packages.ts';
import {operatorsHome, piHome} from './home.ts';

type Where = Pick<Launch, 'checkout' | 'environment' | 'trusted'>;

export interface OwnCopy {
  /** Where pi looks for the package. */
  path: string;
  /** The copy that all agents can use. It may not be there yet. */
  shared: string;
}

interface Wanted extends OwnCopy, Pick<GitPackage, 'source' | 'place'> {
  /** The folder that `place` is below. */
  folder: string;
  /** Caco's folder of packages, and the name of this one there. */
  cache: string;
  key: string;
}

/**
 * A package is installed out of sight and then renamed, so that agents that start together never load half of one. Of
 * two that were installed at once, the second rename fails. The `.gitignore` keeps the links out of the agent's diff.
 */
const FUNCTIONS = `export GIT_TERMINAL_PROMPT=0
install() {
  source=$1 draft=$2 cache=$3
  mkdir -p "$draft" "$cache" &&
    (cd "$draft" && PI_CODING_AGENT_DIR=$draft pi install "$source") &&
    mv "$draft" "$cache"
  rm -rf "$draft"
}
link() {
  source=$1 copy=$2 folder=$3 place=$4
  [ -d "$copy" ] || { echo "$source is left for pi to install"; return; }
  [ -L "$folder/$place" ] || [ ! -e "$folder/$place" ] || return
  mkdir -p "$(dirname "$folder/$place")"
  [ -e "$folder/.gitignore" ] || echo '*' >"$folder/.gitignore"
  ln -sfn "$copy" "$folder/$place" && echo "$source is linked to $copy"
}
`;

/**
 * pi clones the git packages of a checkout's settings into that checkout, and so would clone them again for each agent.
 * Returns the command that links them to one copy instead: the operator's, or else Caco's. It is for the agent's own
 * wrapper to run, since installing a package runs its code.
 */
export function sharePackages(launch: Launch): string[] | undefined {
  const commands = packagesOf(launch).flatMap((wanted) => commandsFor(wanted, launch));
  if (commands.length === 0) return undefined;
  const script = join(launch.runFolder, 'packages.sh');
  writeFile(script, `${FUNCTIONS}${commands.map(shellCommand).join('\n')}\n`);
  return ['/bin/sh', script];
}

/** The packages that pi has cloned into a checkout, as it does where none was linked. */
export function ownCopies(where: Omit<Where, 'trusted'>): OwnCopy[] {
  return packagesOf({...where, trusted: true}).filter(isOwnCopy);
}

/** A home outside the checkout is the operator's to fill, and a checkout that is a link is not the agent's alone. */
function packagesOf(where: Where): Wanted[] {
  const checkout = resolve(where.checkout);
  const {CACOPHONY_DIR: stateFolder} = where.environment;
  if (!stateFolder || !lookUp(checkout) || lstatSync(checkout).isSymbolicLink()) return [];

  const home = operatorsHome(where.environment);
  function locate({source, place, ref}: GitPackage, folder: string, cache: string): Wanted {
    const key = createHash('sha256').update(source).digest('hex').slice(0, 16);
    const operators = join(home, 'git', place);
    const isWarm = existsSync(operators) && gitPackages(home).some((own) => own.place === place && own.ref === ref);
    const shared = isWarm ? operators : join(cache, key, 'git', place);
    return {source, place, folder, cache, key, shared, path: join(folder, place)};
  }

  const folders = new Set([...(where.trusted ? [join(checkout, '.pi')] : []), piHome(where)]);
  return [...folders]
    .filter((folder) => folder.startsWith(checkout + sep))
    .flatMap((folder) =>
      gitPackages(folder).map((one) => locate(one, join(folder, 'git'), join(stateFolder, 'pi-packages'))),
    );
}

function isOwnCopy({path}: OwnCopy): boolean {
  return lookUp(path) !== undefined && !lstatSync(path).isSymbolicLink();
}

function commandsFor(wanted: Wanted, {environment, runFolder}: Launch): string[][] {
  if (isOwnCopy(wanted)) return [];
  const {source, path, shared, folder, place, cache, key} = wanted;
  const link = ['link', source, shared, folder, place];
  if (existsSync(shared)) return lookUp(path) && realpathSync(path) === realpathSync(shared) ? [] : [link];
  const isOffline = /^(1|true|yes)$/i.test(environment.PI_OFFLINE ?? '');
  return isOffline ? [] : [['install', source, join(runFolder, key), cache], link];
}

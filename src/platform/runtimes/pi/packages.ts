import {createHash} from 'node:crypto';
import {existsSync, lstatSync, realpathSync} from 'node:fs';
import {join, resolve, sep} from 'node:path';
import {lookUp} from '../../files/look-up.ts';
import {writeFile} from '../../files/write-file.ts';
import {shellCommand} from '../../process/shell-quote.ts';
import type {Launch} from '../runtime.ts';
import {gitPackages, type GitPackage} from './git-packages.ts';
import {operatorsHome, piHome} from './home.ts';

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
  const commands = settingsFolders(launch).flatMap((folder) =>
    gitPackages(folder).flatMap((wanted) => commandsFor(wanted, join(folder, 'git'), launch)),
  );
  if (commands.length === 0) return undefined;
  const script = join(launch.runFolder, 'packages.sh');
  writeFile(script, `${FUNCTIONS}${commands.map(shellCommand).join('\n')}\n`);
  return ['/bin/sh', script];
}

/** A home outside the checkout is the operator's to fill, and a checkout that is a link is not the agent's alone. */
function settingsFolders(launch: Launch): string[] {
  const checkout = resolve(launch.checkout);
  if (!lookUp(checkout) || lstatSync(checkout).isSymbolicLink()) return [];
  const folders = [...(launch.trusted ? [join(checkout, '.pi')] : []), piHome(launch)];
  return folders.filter((folder) => folder.startsWith(checkout + sep));
}

function commandsFor({source, place, ref}: GitPackage, folder: string, {environment, runFolder}: Launch): string[][] {
  const target = join(folder, place);
  const isAgentsOwn = lookUp(target) && !lstatSync(target).isSymbolicLink();
  if (isAgentsOwn || !environment.CACOPHONY_DIR) return [];

  const home = operatorsHome(environment);
  const isWarm = gitPackages(home).some((own) => own.place === place && own.ref === ref);
  const cache = join(environment.CACOPHONY_DIR, 'pi-packages');
  const key = createHash('sha256').update(source).digest('hex').slice(0, 16);
  const [operators, shared] = [join(home, 'git', place), join(cache, key, 'git', place)];
  const copy = isWarm && existsSync(operators) ? operators : shared;

  const link = ['link', source, copy, folder, place];
  if (existsSync(copy)) return lookUp(target) && realpathSync(target) === realpathSync(copy) ? [] : [link];
  const isOffline = /^(1|true|yes)$/i.test(environment.PI_OFFLINE ?? '');
  return isOffline ? [] : [['install', source, join(runFolder, key), cache], link];
}

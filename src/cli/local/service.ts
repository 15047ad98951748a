import {hash} from 'node:crypto';
import {existsSync, readFileSync, rmSync} from 'node:fs';
import {homedir} from 'node:os';
import {basename, dirname, join} from 'node:path';
import {Refusal} from '../../../daemon-client/errors.ts';
import {writeFile} from '../../platform/files/write-file.ts';
import {cacoCommand} from '../../platform/installation.ts';
import {shellCommand} from '../../platform/process/shell-quote.ts';
import {launchdAgent} from '../../platform/services/launchd.ts';
import {SIGNATURE} from '../../platform/services/service.ts';
import {systemdUnit} from '../../platform/services/systemd.ts';
import type {LocalHandlers} from './index.ts';

/** A service starts with next to no environment. Keys are left out, since its file is not private. */
const KEPT_VARIABLES = ['PATH', 'LANG', 'LC_ALL', 'SHELL'];
const WRITERS = {systemd: systemdUnit, launchd: launchdAgent};

export const serviceHandlers = {
  'daemon.install'({manager, dry_run: isDryRun}, {stateFolder}) {
    const {path, text, switchOn, ...service} = serviceOf(stateFolder, manager);
    if (!isDryRun) writeFile(path, text, {mode: 0o644});
    const commands = [['caco', 'daemon', 'stop'], ...switchOn].map(shellCommand);
    return {manager: service.manager, path, text, changed: !isDryRun, commands};
  },

  'daemon.uninstall'({manager}, {stateFolder}) {
    const {path, switchOff, ...service} = serviceOf(stateFolder, manager);
    const changed = existsSync(path);
    // `systemctl enable` made this link, and cannot disable a unit whose file has gone.
    if (service.manager === 'systemd')
      rmSync(join(dirname(path), 'default.target.wants', basename(path)), {force: true});
    rmSync(path, {force: true});
    return {manager: service.manager, path, changed, commands: changed ? switchOff.map(shellCommand) : []};
  },
} satisfies Partial<LocalHandlers>;

function serviceOf(stateFolder: string, wanted: keyof typeof WRITERS | undefined) {
  const manager = wanted ?? (process.platform === 'darwin' ? 'launchd' : 'systemd');
  const kept = KEPT_VARIABLES.flatMap((name) => (process.env[name] ? [[name, process.env[name]] as const] : []));
  const file = WRITERS[manager]({
    suffix: stateFolder === join(homedir(), '.caco') ? '' : `-${hash('sha256', stateFolder).slice(0, 8)}`,
    argv: [...cacoCommand, 'daemon', 'start', '--foreground'],
    environment: {...Object.fromEntries(kept), CACOPHONY_DIR: stateFolder},
  });
  if (existsSync(file.path) && !readFileSync(file.path, 'utf8').includes(SIGNATURE)) {
    throw new Refusal('service_file_foreign', `${file.path} is not a file that Caco wrote`, {
      guidance: 'Move it aside, and try again.',
    });
  }
  return {manager, ...file};
}

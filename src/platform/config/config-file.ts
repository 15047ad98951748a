import {EventEmitter} from 'node:events';
import {watchFile} from 'node:fs';
import {join} from 'node:path';
import {lookUp} from '../files/look-up.ts';
import {configSchema, projectSettingsSchema, type Config, type ProjectSettings} from './schema.ts';
import {checkFile, checkYaml, type Checked} from './yaml-document.ts';

export const PROJECT_FILE = '.cacophony/project.yaml';

export function configPath(stateFolder: string): string {
  return join(stateFolder, 'config.yaml');
}

/** A missing file is an empty one. */
export function checkConfig(file: string): Checked<Config> {
  const check = (text: string) => checkYaml(configSchema, text, file);
  return checkFile(file, check) ?? check('');
}

export function checkProjectSettings(text: string, file: string): Checked<ProjectSettings> {
  return checkYaml(projectSettingsSchema, text, file);
}

/** The config of a running daemon. A bad edit sets `error` and keeps the last good config. */
export class LiveConfig extends EventEmitter<{reloaded: [Checked<Config>]}> {
  current: Config;
  /** About `current`. */
  warnings: string[];
  error: string | null = null;
  readonly #file: string;
  #fingerprint: string;

  constructor(file: string, initial: Config, warnings: string[]) {
    super();
    // Most features listen.
    this.setMaxListeners(0);
    this.#file = file;
    this.current = initial;
    this.warnings = warnings;
    this.#fingerprint = this.#readFingerprint();
    // Polling survives editors that replace the file, and a file that is a link into a dotfiles folder.
    watchFile(file, {interval: 1000, persistent: false}, () => this.refresh());
  }

  /** Also called before each request, so that a command sees the edit that was saved just before it. */
  refresh(): void {
    const fingerprint = this.#readFingerprint();
    if (fingerprint === this.#fingerprint) return;
    this.#fingerprint = fingerprint;

    const checked = checkConfig(this.#file);
    this.current = checked.value ?? this.current;
    if (checked.value) this.warnings = checked.warnings;
    this.error = checked.value ? null : checked.errors.join('\n');
    this.emit('reloaded', checked);
  }

  #readFingerprint(): string {
    try {
      const found = lookUp(this.#file);
      return found ? `${found.ino} ${found.size} ${found.ctimeMs}` : 'missing';
    } catch {
      // The check that follows says why.
      return 'unreadable';
    }
  }
}

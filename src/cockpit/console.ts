import {appendFileSync} from 'node:fs';
import {join} from 'node:path';
import {format} from 'node:util';

/** Libraries complain on the console, which would print over the screen. Until the signal, that goes to a log. */
export function divertConsole(stateFolder: string, signal: AbortSignal): void {
  const {error, warn} = console;
  function log(...parts: unknown[]): void {
    try {
      appendFileSync(join(stateFolder, 'logs', 'cockpit.log'), `${new Date().toISOString()} ${format(...parts)}\n`);
    } catch {
      // On a full disk the cockpit is needed most, and has nowhere else to say this.
    }
  }
  Object.assign(console, {error: log, warn: log});
  signal.addEventListener('abort', () => Object.assign(console, {error, warn}));
}

import {appendFileSync, mkdirSync} from 'node:fs';
import {basename, dirname} from 'node:path';
import {pino, type Logger} from 'pino';
import {createStream} from 'rotating-file-stream';
import {daemonLogPath} from '../../daemon-client/locations.ts';
import {redactUrls} from '../platform/guard/redact.ts';

const OPTIONS = {base: {pid: process.pid}, timestamp: pino.stdTimeFunctions.isoTime, hooks: {streamWrite: redactUrls}};

/** The daemon's log: JSON lines, 5 MB a file, with three older files beside it. */
export function openLog(stateFolder: string): Logger {
  const file = daemonLogPath(stateFolder);
  mkdirSync(dirname(file), {recursive: true, mode: 0o700});
  const stream = createStream(basename(file), {path: dirname(file), size: '5M', rotate: 3, mode: 0o600});
  stream.on('error', () => {
    // A log that cannot be written has nowhere to say so, and is no reason to stop supervising.
  });

  // The stream would not be flushed before the process ends.
  const lastWords = pino(OPTIONS, {write: (line) => appendFileSync(file, line)});
  process.on('uncaughtExceptionMonitor', (err) => lastWords.fatal({err}, 'the daemon crashed'));
  return pino(OPTIONS, stream);
}

import {basename} from 'node:path';
import {claimMessage, isSteering, waitingMessages, watchFolder} from '../../../daemon-client/message-folder.ts';
import type {Context, Pi} from './api.ts';
import {takeHeartbeat} from './heartbeat.ts';
import type {Reporter} from './reporter.ts';
import {markStream} from './rpc-status.ts';

/** Between two messages, so that the first has started its turn, and between tries while pi cannot take one. */
const PAUSE_MS = 200;
const COMMAND = /^\[caco-command ([\da-f]{16}) from the operator\] /;

interface Needs {
  /** A guest has none until it joins, and another if it joins again. */
  folderNow: () => string | undefined;
  reporter: Reporter;
  runCommand: (text: string, context: Context) => Promise<void>;
}

/**
 * Gives pi each message that the daemon leaves in the folder, without touching the editor. Only steering goes in mid-turn.
 * It returns what to call when the folder has become another.
 */
export function takeMessages(pi: Pi, hasFirstPrompt: boolean, {folderNow, reporter, runCommand}: Needs) {
  let folder: string | undefined;
  let pause: NodeJS.Timeout | undefined;
  let stopWatching: (() => void) | undefined;

  function take(path: string, context: Context): void {
    const text = claimMessage(path);
    const [envelope, id] = COMMAND.exec(text) ?? [];
    // A goal could start with the same words, but only the daemon names a file.
    if (!envelope || basename(path) !== `${id}.txt`) return pi.sendUserMessage(text, {deliverAs: 'followUp'});

    const command = text.slice(envelope.length).trim();
    markStream(context, command);
    // The receipt comes last, so that an on-demand agent stays until its command is done.
    runCommand(command, context)
      .then(() => reporter.tell(context, {event: 'input', prompt: envelope}))
      .catch(() => undefined);
  }

  function takeNext(context: Context): void {
    if (!folder) return;
    try {
      takeHeartbeat(pi, folder, reporter, context);
      const [path] = pause ? [] : waitingMessages(folder);
      if (!path) return;
      pause = setTimeout(() => {
        pause = undefined;
        takeNext(context);
      }, PAUSE_MS).unref();
      // The file is safer than pi's own queue, which an interrupt empties into the editor and an exit loses.
      if (context.isIdle()) take(path, context);
      else if (isSteering(path)) pi.sendUserMessage(claimMessage(path), {deliverAs: 'steer'});
    } catch {
      // An error here would end pi. The daemon sees for itself that a message was not taken.
    }
  }

  function start(context: Context): void {
    if (folder !== folderNow()) {
      stopWatching?.();
      folder = folderNow();
      stopWatching = folder ? watchFolder(folder, () => takeNext(context)) : undefined;
    }
    takeNext(context);
  }

  // pi would refuse its first prompt if a message had started a turn before it.
  let awaitsFirstPrompt = false;
  pi.on('session_start', ({reason}) => void (awaitsFirstPrompt = reason === 'startup' && hasFirstPrompt));
  // Every extension has started by now. A turn that began before pi's own for MCP would not wait for Caco's tools.
  pi.on('resources_discover', (_event, context) => {
    if (!awaitsFirstPrompt) start(context);
  });
  pi.on('agent_start', (_event, context) => start(context));
  // A reload or another session loads the extension afresh, and this copy can no longer reach pi.
  pi.on('session_shutdown', () => {
    stopWatching?.();
    clearTimeout(pause);
  });
  return start;
}

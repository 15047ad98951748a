import type {Context, Pi} from './api.ts';
import {claimMessage, waitingMessages, watchFolder} from './message-folder.ts';

/** Between two messages, so that the first has started its turn, and between tries while pi cannot take one. */
const PAUSE_MS = 200;

/** Gives pi each message that the daemon leaves in the folder, once it is idle and without touching the editor. */
export function takeMessages(pi: Pi, folder: string, hasFirstPrompt: boolean): void {
  let pause: NodeJS.Timeout | undefined;
  let stopWatching: (() => void) | undefined;

  function takeNext(context: Context): void {
    if (pause) return;
    try {
      const [path] = waitingMessages(folder);
      if (!path) return;
      pause = setTimeout(() => {
        pause = undefined;
        takeNext(context);
      }, PAUSE_MS).unref();
      // The file is safer than pi's own queue, which an interrupt empties into the editor and an exit loses.
      if (context.isIdle()) pi.sendUserMessage(claimMessage(path), {deliverAs: 'followUp'});
    } catch {
      // An error here would end pi. The daemon sees for itself that a message was not taken.
    }
  }

  function start(context: Context): void {
    stopWatching ??= watchFolder(folder, () => takeNext(context));
    takeNext(context);
  }

  pi.on('session_start', ({reason}, context) => {
    // pi would refuse its first prompt if a message had started a turn before it.
    if (reason !== 'startup' || !hasFirstPrompt) start(context);
  });
  pi.on('agent_start', (_event, context) => start(context));
  // A reload or another session loads the extension afresh, and this copy can no longer reach pi.
  pi.on('session_shutdown', () => {
    stopWatching?.();
    clearTimeout(pause);
  });
}

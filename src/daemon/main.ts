import {realpathSync} from 'node:fs';
import type {StartReport} from '../../daemon-client/daemon-process.ts';
import {errorBody, isRefusal, messageOf, Refusal} from '../../daemon-client/errors.ts';
import {notEmpty, restoreBackup} from '../features/backup/restore.ts';
import {startServing} from './serve.ts';
import {claimStateFolder} from './state-folder.ts';

export const entry = {serve, restore};

/** It holds the daemon's lock for as long as this process lives, so that none starts on half a state. */
function restore(backup: string, stateFolder: string) {
  if (!claimStateFolder(stateFolder)) throw notEmpty(stateFolder);
  return restoreBackup(backup, realpathSync(stateFolder));
}

/** Makes this process the daemon. It resolves once the daemon answers, and the process lives on. */
async function serve(stateFolder: string): Promise<void> {
  try {
    if (!claimStateFolder(stateFolder)) return await loseRace();
    await startServing(realpathSync(stateFolder));
    await report({ok: true, data: 'listening'});
  } catch (error) {
    const guidance = 'Fix that and try again. `caco doctor` may help.';
    const refusal = isRefusal(error)
      ? error
      : new Refusal('daemon_start_failed', `The daemon could not start: ${messageOf(error)}`, {guidance});
    await report({ok: false, error: errorBody(refusal)});
    throw refusal;
  }
}

async function loseRace(): Promise<void> {
  if (!process.send) {
    throw new Refusal('daemon_start_failed', 'A daemon is already running', {
      guidance: 'Run `caco daemon stop` first.',
    });
  }
  await report({ok: true, data: 'lost_race'});
}

/** Tells the client that started this process, if one did and is still there. */
function report(outcome: StartReport): Promise<void> {
  return new Promise((resolve) => {
    if (process.send && process.connected) process.send(outcome, () => resolve());
    else resolve();
  });
}

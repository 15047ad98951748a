import {existsSync} from 'node:fs';
import {resolve} from 'node:path';
import {stopDaemon} from '../../../daemon-client/daemon-process.ts';
import type {Session} from '../session.ts';
import type {LocalHandlers} from './index.ts';

export const daemonHandlers = {
  async 'daemon.start'({foreground}, {client, stateFolder}) {
    if (!foreground) return client.call('status', {});
    await (await import('../../daemon/main.ts')).entry.serve(stateFolder);
    return null;
  },

  'daemon.stop': async (_, {stateFolder}) => ({was_running: await stopDaemon(stateFolder)}),

  async 'daemon.restart'(_, session) {
    await checkThatItCouldStart(session);
    await stopDaemon(session.stateFolder);
    return session.client.call('status', {});
  },

  'backup.restore': async ({folder}, {stateFolder}) =>
    (await import('../../daemon/main.ts')).entry.restore(resolve(folder), stateFolder),

  down: (_, session) => goDown(session),

  async restart(_, session) {
    await checkThatItCouldStart(session);
    await goDown(session);
    return session.client.call('up', {});
  },
} satisfies Partial<LocalHandlers>;

/** Agents outlive the daemon, so one is started if need be, to stop them. */
async function goDown({client, stateFolder}: Session) {
  const outcome = await client.call('fleet.stop', {});
  await stopDaemon(stateFolder);
  client.daemonBuild = undefined;
  return outcome;
}

/** A running daemon has its last good config. A new one would have none. */
async function checkThatItCouldStart(session: Session): Promise<void> {
  const {configPath} = await import('../../platform/config/config-file.ts');
  const {validateConfig} = await import('./config.ts');
  const file = configPath(session.stateFolder);
  if (existsSync(file)) await validateConfig({file}, session);
}

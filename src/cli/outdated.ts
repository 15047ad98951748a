import {startDaemon, stopDaemon, whyOutdated} from '../../daemon-client/daemon-process.ts';
import {messageOf} from '../../daemon-client/errors.ts';
import {build, cacoCommand} from '../platform/installation.ts';
import {confirm} from './prompts.ts';
import type {Session} from './session.ts';

/** Tells the operator if the daemon that answered is older than this CLI, and in a terminal offers the restart. */
export async function noticeOutdatedDaemon(session: Session, json: boolean): Promise<void> {
  const {client, token, stateFolder} = session;
  const why = client.daemonBuild && !token ? whyOutdated(client.daemonBuild, build) : undefined;
  if (!why) return;
  // Once is enough for one command.
  client.daemonBuild = undefined;
  if (json || !session.isInteractive) {
    return console.error(`${why} Run \`caco daemon restart\`; agents keep running.`);
  }
  if (!(await confirm(`${why} Restart it? Agents keep running.`))) return;
  try {
    await stopDaemon(stateFolder);
    await startDaemon(stateFolder, cacoCommand);
    console.error('The daemon was restarted.');
  } catch (error) {
    console.error(messageOf(error));
    process.exitCode = 1;
  }
}

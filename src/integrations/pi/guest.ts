import {existsSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {DaemonClient} from '../../../daemon-client/client.ts';
import {startDaemon} from '../../../daemon-client/daemon-process.ts';
import {nodeTransport} from '../../../daemon-client/node-transport.ts';
import type {Context, Pi} from './api.ts';
import {addDelegation} from './delegation/index.ts';
import {takeMessages} from './messages.ts';
import {Reporter, workingOrIdle} from './reporter.ts';
import {reportStatus} from './status.ts';

/** In the session, so that a conversation that is continued joins again. */
const JOINED_ENTRY = 'caco-guest';
/** On `globalThis`, since each reload and each new session loads the extension afresh. */
const JOINED_PROCESS = Symbol.for('caco.guest');

const FLAGS_WITH_PATH = ['-e', '--extension', '--skill'];
const SWITCHES = ['-ne', '--no-extensions', '-ns', '--no-skills', '--offline'];

export interface Installation {
  stateFolder: string;
  command: readonly [string, ...string[]];
}

/**
 * Gives delegation to a pi that Caco did not start, and leaves the rest of it as it is. It joins the fleet when it first
 * needs to. What makes it an agent stays out of `process.env`, since Caco ends the processes that carry a run's mark.
 */
export function visitCaco(pi: Pi, {stateFolder, command}: Installation): void {
  // An agent of Caco's has the extension already, and a pi that an agent has started is not the operator's.
  if (process.env.CACO_AGENT_ID) return;

  const identity: NodeJS.ProcessEnv = {CACOPHONY_DIR: stateFolder};
  const reporter = new Reporter(identity);
  const operator = new DaemonClient({
    stateFolder,
    transport: nodeTransport,
    startDaemon: () => startDaemon(stateFolder, command),
  });

  const watchMessages = takeMessages(pi, false, {
    reporter,
    folderNow: () => identity.CACO_RUN_DIR && join(identity.CACO_RUN_DIR, 'messages'),
    runCommand: (text) =>
      Promise.resolve(pi.sendUserMessage(text, {deliverAs: 'followUp', expandPromptTemplates: true})),
  });
  reportStatus(pi, reporter, false);

  const hasEntry = ({sessionManager: session}: Context) =>
    session.getEntries().some(({customType}) => customType === JOINED_ENTRY);

  async function joinFleet(context: Context, orchestrate: boolean): Promise<void> {
    const {agent, token, run_id, run_folder} = await operator.call('agent.join', {
      pid: process.pid,
      session_id: context.sessionManager.getSessionId(),
      orchestrate,
      args: argumentsForWorkers(process.argv),
      cwd: context.cwd,
      environment: process.env as Record<string, string>,
    });
    Object.assign(identity, {
      CACO_AGENT_ID: agent.id,
      CACO_TOKEN: token,
      CACO_RUN_ID: run_id,
      CACO_RUN_DIR: run_folder,
    });
    Reflect.set(globalThis, JOINED_PROCESS, true);
    if (!hasEntry(context)) pi.appendEntry(JOINED_ENTRY, {});
    reporter.tell(context, {event: 'joined', activity: workingOrIdle(context)});
    watchMessages(context);
  }

  const hasJoinedBefore = (context: Context) => JOINED_PROCESS in globalThis || hasEntry(context);
  addDelegation(pi, {identity, reporter, guest: {command, join: joinFleet, hasJoinedBefore}});
}

/** A worker has the extensions and skills that its orchestrator was started with. */
export function argumentsForWorkers(argv: readonly string[]): string[] {
  return argv.flatMap((word, index) => {
    const value = argv[index + 1];
    if (!FLAGS_WITH_PATH.includes(word) || value === undefined) return SWITCHES.includes(word) ? [word] : [];
    return [word, existsSync(value) ? resolve(value) : value];
  });
}

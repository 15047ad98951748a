import {once} from 'node:events';
import {setTimeout as delay} from 'node:timers/promises';
import {execa} from 'execa';
import {duration} from '../../../../daemon-client/text.ts';
import {ProcessTree} from '../../../platform/process/process-tree.ts';
import type {Environment} from '../../../platform/runtimes/runtime.ts';
import type {Check} from '../policy.ts';
import type {CheckLog} from './check-log.ts';

const GRACE_MS = 2000;
const LAST_OUTPUT_MS = 1000;

export interface CheckRun {
  landingId: string;
  folder: string;
  environment: Environment;
  log: CheckLog;
  signal: AbortSignal;
}

/** Runs one command, and leaves none of its processes behind. Resolves to how it failed, if it did. */
export async function runCheck({name, command, timeoutSecs}: Check, run: CheckRun): Promise<string | undefined> {
  const {landingId, folder, environment, log, signal} = run;
  signal.throwIfAborted();
  log.addLine(`── ${name}: ${command}`);

  // One pipe for both streams keeps their order. A session of its own lets every descendant be found.
  const child = execa('/bin/sh', ['-c', 'exec /bin/sh -c "$0" 2>&1', command], {
    ...{cwd: folder, extendEnv: false, env: {...environment, CACO_LANDING_ID: landingId}},
    ...{stdin: 'ignore', stderr: 'ignore', buffer: false, detached: true, reject: false},
  });
  child.stdout.setEncoding('utf8').on('data', (text: string) => log.add(text));
  const endWithDaemon = () => child.pid && child.exitCode === null && process.kill(-child.pid, 'SIGKILL');
  process.once('exit', endWithDaemon);

  try {
    const deadline = AbortSignal.timeout(Math.ceil(timeoutSecs * 1000));
    // Not the end of its output, which a server that it started would hold open.
    await once(child, 'exit', {signal: AbortSignal.any([signal, deadline])}).catch((error: unknown) => {
      if (!deadline.aborted) throw error;
    });
    if (child.exitCode === 0) return undefined;
    if (child.exitCode !== null) return `exited with code ${child.exitCode}`;
    return child.signalCode ? `was ended by ${child.signalCode}` : `did not finish in ${duration(timeoutSecs)}`;
  } finally {
    process.off('exit', endWithDaemon);
    await endChecks(landingId);
    await Promise.race([child, delay(LAST_OUTPUT_MS, undefined, {ref: false})]);
    child.stdout.destroy();
  }
}

/** Also ends those that a killed daemon left running. */
export async function endChecks(landingId: string): Promise<void> {
  await new ProcessTree({variable: `CACO_LANDING_ID=${landingId}`}).end(GRACE_MS);
}

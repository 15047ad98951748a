import {randomUUID} from 'node:crypto';
import {once} from 'node:events';
import {aborted} from 'node:util';
import {execa} from 'execa';
import {ProcessTree} from '../../process/process-tree.ts';
import type {Environment} from '../../runtimes/runtime.ts';
import {ModelError} from '../model-error.ts';

/** A stream of events is many times as long as the reply in it. */
const MAX_OUTPUT_MIB = 16;
const GRACE_MS = 1000;

export interface CliOutput {
  succeeded: boolean;
  stdout: string;
  /** Its standard error, or else how it ended. */
  complaint: string;
}

interface Bounds {
  cwd: string;
  environment: Environment;
  input: string;
  signal: AbortSignal;
}

/** However the program ends, none of its processes outlives this call. */
export async function runCli(program: string, args: readonly string[], bounds: Bounds): Promise<CliOutput> {
  const {cwd, environment, input, signal} = bounds;
  signal.throwIfAborted();
  const id = randomUUID();
  const child = execa(program, args, {
    ...{cwd, input, env: {...environment, CACO_QUESTION_ID: id}, extendEnv: false},
    maxBuffer: MAX_OUTPUT_MIB * 1024 * 1024,
    reject: false,
  });
  const stopped = aborted(signal, child);

  // A child that was left in the background would hold the pipes open.
  await Promise.race([child, once(child, 'exit').catch(() => undefined), stopped]);
  await new ProcessTree({variable: `CACO_QUESTION_ID=${id}`}).end(GRACE_MS);
  await Promise.race([child, stopped]);
  signal.throwIfAborted();

  const result = await child;
  if (result.isMaxBuffer) {
    throw new ModelError('llm_bad_reply', `the output is larger than the limit of ${MAX_OUTPUT_MIB} MiB`, 'Ask again.');
  }
  const status = result.exitCode ?? result.signal;
  const ending = status === undefined ? `it could not be started (${result.code})` : `it exited with ${status}`;
  return {succeeded: !result.failed, stdout: result.stdout, complaint: result.stderr.trim() || ending};
}

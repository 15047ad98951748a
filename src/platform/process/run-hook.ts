import {spawn} from 'node:child_process';
import {once} from 'node:events';
import type {Readable} from 'node:stream';
import {setTimeout as delay} from 'node:timers/promises';
import {killGroup} from './kill-group.ts';

const DEFAULT_TIMEOUT_SECS = 60;
const KEPT_CHARACTERS = 64 * 1024;
/** A child that was left in the background may hold the pipes open for ever. */
const LAST_OUTPUT_MS = 200;

interface Surroundings {
  cwd: string;
  environment: NodeJS.ProcessEnv;
  /** It is written to the hook's standard input, as JSON. */
  payload: object;
  /** The output goes to this process's own, which a server that the hook starts can go on using. */
  showsOutput?: boolean;
}

export interface HookOutcome {
  exitCode: number | null;
  /** How it failed, if it did, in words that follow its name. */
  failure: string | undefined;
  stdout: string;
  stderr: string;
}

/** Runs the shell text of a profile's hook. At its deadline, its children end with it. */
export async function runHook(
  {command, timeout = DEFAULT_TIMEOUT_SECS}: {command: string; timeout?: number | undefined},
  {cwd, environment, payload, showsOutput}: Surroundings,
): Promise<HookOutcome> {
  const output = showsOutput ? 'inherit' : 'pipe';
  const child = spawn('/bin/sh', ['-c', command], {
    cwd,
    env: environment,
    detached: true,
    stdio: ['pipe', output, output],
  });
  const [stdout, stderr] = [collect(child.stdout), collect(child.stderr)];
  const closed = new Promise((resolve) => child.once('close', resolve));
  child.stdin?.on('error', () => {
    // A hook need not read its input.
  });
  child.stdin?.end(`${JSON.stringify(payload)}\n`);
  await once(child, 'spawn');

  let isLate = false;
  const deadline = setTimeout(() => {
    isLate = true;
    killGroup(child.pid);
  }, timeout * 1000);
  await once(child, 'exit').finally(() => clearTimeout(deadline));
  await Promise.race([closed, delay(LAST_OUTPUT_MS, undefined, {ref: false})]);
  for (const stream of child.stdio) stream?.destroy();

  const {exitCode, signalCode} = child;
  const ending = exitCode === null ? `was ended by ${signalCode}` : `exited with code ${exitCode}`;
  const failure = isLate ? `did not finish in ${timeout}s` : ending;
  return {exitCode, failure: exitCode === 0 ? undefined : failure, stdout: stdout(), stderr: stderr()};
}

function collect(stream: Readable | null): () => string {
  let text = '';
  stream?.setEncoding('utf8').on('data', (more: string) => (text = (text + more).slice(-KEPT_CHARACTERS)));
  return () => text.trim();
}

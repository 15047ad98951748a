import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {setTimeout as delay} from 'node:timers/promises';
import {killGroup} from './kill-group.ts';

const KEPT_BYTES = 2048;
/** A child that was left in the background may hold the pipes open for ever. */
const LAST_OUTPUT_MS = 200;

interface Bounds {
  cwd: string;
  /** Added to the daemon's own. */
  variables: Record<string, string>;
  seconds: number;
}

/** Runs a program, and throws unless it succeeds, with the end of its output. At the deadline its children end too. */
export async function boundedRun([program, ...args]: [string, ...string[]], {cwd, variables, seconds}: Bounds) {
  const env = {...process.env, ...variables};
  const child = spawn(program, args, {cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe']});
  let output = Buffer.alloc(0);
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk: Buffer) => (output = Buffer.concat([output, chunk]).subarray(-KEPT_BYTES)));
  }
  const closed = new Promise((resolve) => child.once('close', resolve));
  await once(child, 'spawn');

  let isLate = false;
  const deadline = setTimeout(() => {
    isLate = true;
    killGroup(child.pid);
  }, seconds * 1000);
  await once(child, 'exit').finally(() => clearTimeout(deadline));
  if (child.exitCode === 0) return;

  await Promise.race([closed, delay(LAST_OUTPUT_MS)]);
  const ending = isLate ? `it took over ${seconds} s` : `it exited with ${child.exitCode ?? child.signalCode}`;
  const said = output.toString().trim().split('\n').slice(-3).join('\n');
  throw new Error(said ? `${ending}: ${said}` : ending);
}

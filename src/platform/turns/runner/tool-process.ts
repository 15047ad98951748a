import {spawn, type ChildProcessWithoutNullStreams} from 'node:child_process';
import {EventEmitter, once} from 'node:events';
import type {Readable} from 'node:stream';
import {setTimeout as delay} from 'node:timers/promises';
import {killGroup} from '../../process/kill-group.ts';

const GRACE_MS = 3000;
/** A child that was left in the background may hold the pipes open for ever. */
const LAST_OUTPUT_MS = 1000;

export interface Surroundings {
  folder: string;
  environment: NodeJS.ProcessEnv;
  /** Kills the tool and its children. */
  deadline?: AbortSignal;
}

/** A tool's process, whose standard output and error come as lines. */
export class ToolProcess extends EventEmitter<{output: [line: string]; complaint: [line: string]}> {
  /** Rejects if it could not be started. */
  readonly ended: Promise<{code: number | null; ending: string}>;
  readonly #child: ChildProcessWithoutNullStreams;

  constructor([program = '', ...args]: readonly string[], {folder, environment, deadline}: Surroundings) {
    super();
    const child = spawn(program, args, {cwd: folder, env: environment, detached: Boolean(deadline)});
    this.#child = child;
    // How it exits says why it has stopped reading.
    child.stdin.on('error', () => undefined);
    eachLine(child.stdout, (line) => this.emit('output', line));
    eachLine(child.stderr, (line) => this.emit('complaint', line));
    const kill = () => killGroup(child.pid);
    deadline?.addEventListener('abort', kill);
    this.ended = this.#waitForEnd().finally(() => deadline?.removeEventListener('abort', kill));
  }

  /** Whether it has been told that nothing more is coming, and so may exit. */
  isInputOver = false;

  send(record: object): void {
    if (!this.isInputOver) this.#child.stdin.write(`${JSON.stringify(record)}\n`);
  }

  endInput(text = ''): void {
    if (!this.isInputOver) this.#child.stdin.end(text);
    this.isInputOver = true;
  }

  /** One that has been asked to stop gets a moment to save its conversation. */
  stop({isAsked = false} = {}): void {
    const wait = isAsked ? GRACE_MS : 0;
    setTimeout(() => this.#child.kill('SIGTERM'), wait).unref();
    setTimeout(() => this.#child.kill('SIGKILL'), wait + GRACE_MS).unref();
  }

  async #waitForEnd() {
    const child = this.#child;
    const closed = new Promise((resolve) => child.once('close', resolve));
    await once(child, 'exit');
    await Promise.race([closed, delay(LAST_OUTPUT_MS, undefined, {ref: false})]);
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    const {exitCode: code, signalCode: signal} = child;
    return {code, ending: signal ? `was ended by ${signal}` : `exited with code ${code}`};
  }
}

/** Only a line feed ends a line: `readline` would also split at U+2028, which JSON may hold. */
function eachLine(stream: Readable, take: (line: string) => void): void {
  let rest = '';
  stream.setEncoding('utf8');
  stream.on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    lines.forEach((line) => take(line));
  });
  stream.on('end', () => rest && take(rest));
}

import {spawn, type ChildProcessWithoutNullStreams} from 'node:child_process';
import {createInterface} from 'node:readline';
import {findProgram} from '../../process/find-program.ts';
import {HostError} from '../terminal-host.ts';

const DEADLINE_MS = 10_000;
/**
 * tmux keeps a control client until all its output is read, and a server that is told to end waits for that client,
 * refusing new ones. So when the daemon dies, and the first `cat` with it, the second reads the rest.
 */
const DRAINED_CLIENT = 'tmux -u -C "$@" | { cat; cat >/dev/null; }';

interface Waiter {
  resolve(lines: string[]): void;
  reject(error: Error): void;
}

/** Makes one word of any text for tmux's command parser, which otherwise acts on `;`, `$`, `~`, `#` and line feeds. */
function tmuxQuote(text: string): string {
  const escaped = text.replace(/[\0-\x1f\x7f"$\\~]/g, (mark) => `\\${mark.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return `"${escaped}"`;
}

/** One long-lived tmux client in control mode. A command costs a line of text rather than a process. */
export class ControlClient {
  /** Settles when the command that started the client has. */
  readonly ready: Promise<unknown>;
  closed = false;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #waiters: Waiter[] = [];
  readonly #onNews: (() => void) | undefined;
  #block: {guard: string; lines: string[]} | undefined;
  #attached = false;
  #complaint = '';

  /** `onNews` is called when tmux reports anything unasked, such as a pane's output. */
  constructor(args: readonly string[], environment: NodeJS.ProcessEnv, onNews?: () => void) {
    this.#onNews = onNews;
    if (!findProgram('tmux', environment)) throw new HostError('tmux: it is not installed');
    this.#child = spawn('/bin/sh', ['-c', DRAINED_CLIENT, 'caco-tmux', ...args], {env: environment, cwd: '/'});
    this.ready = this.#nextReply();
    createInterface({input: this.#child.stdout}).on('line', (line) => this.#read(line));
    this.#child.stderr.on('data', (bytes: Buffer) => (this.#complaint = bytes.toString().trim()));
    this.#child.stdin.on('error', (error) => this.#close(error.message));
    this.#child.on('error', (error) => this.#close(error.message));
    this.#child.on('close', () => this.#close(this.#complaint || 'the server has gone'));
  }

  send(...words: string[]): Promise<string[]> {
    if (this.closed) return Promise.reject(new HostError('tmux: the server has gone'));
    this.#child.stdin.write(`${words.map(tmuxQuote).join(' ')}\n`);
    return this.#nextReply();
  }

  #nextReply(): Promise<string[]> {
    let deadline: NodeJS.Timeout;
    return new Promise<string[]>((resolve, reject) => {
      // Replies come in order, so a waiter that gave up keeps its place.
      this.#waiters.push({resolve, reject});
      deadline = setTimeout(() => reject(new HostError('tmux: the server does not answer')), DEADLINE_MS);
    }).finally(() => clearTimeout(deadline));
  }

  #read(line: string): void {
    const block = this.#block;
    if (!block) {
      if (line.startsWith('%begin ')) this.#block = {guard: line.slice('%begin '.length), lines: []};
      else this.#onNews?.();
      return;
    }
    // A captured screen may hold a line that starts with %end, but cannot know this block's time and number.
    const failed = line === `%error ${block.guard}`;
    if (!failed && line !== `%end ${block.guard}`) {
      block.lines.push(line);
      return;
    }

    this.#block = undefined;
    const isOurs = block.guard.endsWith(' 1') || !this.#attached;
    this.#attached = true;
    const waiter = isOurs ? this.#waiters.shift() : undefined;
    if (failed) waiter?.reject(new HostError(`tmux: ${block.lines.join(' ')}`));
    else waiter?.resolve(block.lines);
  }

  #close(cause: string): void {
    this.closed = true;
    for (const waiter of this.#waiters.splice(0)) waiter.reject(new HostError(`tmux: ${cause}`));
  }
}

import {spawn, type ChildProcessWithoutNullStreams} from 'node:child_process';
import {EventEmitter} from 'node:events';
import {createInterface} from 'node:readline';
import {herdrEnvironment} from './program.ts';

export interface HerdrTerminal {
  program: string;
  socket: string;
  terminal: string;
}

/** A terminal has one controller at a time, which decides its size, and any number of observers. */
export type Role = 'observe' | 'control' | 'take_over';

const WORDS: Record<Role, (terminal: string) => string[]> = {
  observe: (terminal) => ['observe', terminal],
  control: (terminal) => ['control', terminal],
  take_over: (terminal) => ['control', terminal, '--takeover'],
};

/** `herdr terminal session`: drawn frames come out of it, and input goes in, as lines of JSON. */
export class TerminalSession extends EventEmitter<{frame: [bytes: Buffer]; closed: [reason: string]}> {
  readonly #child: ChildProcessWithoutNullStreams;
  #reason = '';

  constructor({program, socket, terminal}: HerdrTerminal, role: Role, size: {columns: number; rows: number}) {
    super();
    const args = [...WORDS[role](terminal), '--cols', String(size.columns), '--rows', String(size.rows)];
    const env = {...herdrEnvironment(process.env), HERDR_SOCKET_PATH: socket};
    this.#child = spawn(program, ['terminal', 'session', ...args], {env, cwd: '/'});
    createInterface({input: this.#child.stdout}).on('line', (line) => this.#read(line));
    this.#child.stderr.on('data', (bytes: Buffer) => (this.#reason ||= bytes.toString().trim()));
    for (const source of [this.#child, this.#child.stdin])
      source.on('error', ({message}) => (this.#reason ||= message));
    this.#child.on('close', () => this.emit('closed', this.#reason));
  }

  /** Herdr takes text that is exactly one bracketed paste for a paste, and brackets it only if the program asks. */
  type(text: string): void {
    this.#send({type: 'terminal.input', text});
  }

  resize({columns, rows}: {columns: number; rows: number}): void {
    this.#send({type: 'terminal.resize', cols: columns, rows});
  }

  /** It closes once Herdr has taken all that was typed. */
  release(): void {
    this.#send({type: 'terminal.release'});
    this.#child.stdin.end();
  }

  kill(): void {
    this.#child.kill('SIGKILL');
  }

  #send(command: object): void {
    this.#child.stdin.write(`${JSON.stringify(command)}\n`);
  }

  #read(line: string): void {
    try {
      const {type, bytes, reason} = JSON.parse(line) as {type: string; bytes: string; reason: string | null};
      if (type === 'terminal.frame') this.emit('frame', Buffer.from(bytes, 'base64'));
      else if (type === 'terminal.closed') this.#reason = reason ?? '';
    } catch {
      this.#reason = 'its output cannot be read';
      this.kill();
    }
  }
}

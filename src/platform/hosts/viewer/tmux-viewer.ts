import {spawnSync} from 'node:child_process';
import pLimit from 'p-limit';
import {ControlClient} from '../tmux/control-client.ts';
import {PROOF, proofOf} from '../tmux/formats.ts';
import type {Display, Viewer} from './viewer.ts';

const FRAME_MS = 30;
const KEYS_AT_ONCE = 256;
const FACTS = `${PROOF}#{cursor_x} #{cursor_y} #{cursor_flag}`;

/**
 * Shows a pane of the operator's own server by copying its screen. An ordinary client would resize the window, switch
 * the session to it, and take the operator's prefix key.
 */
export class TmuxViewer implements Viewer {
  readonly #client: ControlClient;
  readonly #display: Display;
  readonly #pane: string;
  readonly #proof: string;
  readonly #inOrder = pLimit(1);
  #isDrawingSoon = false;

  constructor(
    {program, socket, pane, identity}: Record<'program' | 'socket' | 'pane' | 'identity', string>,
    display: Display,
  ) {
    this.#display = display;
    this.#pane = pane;
    this.#proof = proofOf({session: identity, pane});
    // To attach to the pane itself would select it.
    const query = ['-S', socket, 'display-message', '-p', '-t', pane, '#{session_id}'];
    const {stdout, status} = spawnSync(program, query, {encoding: 'utf8'});
    const session = status === 0 && stdout.trim();
    if (!session) display.end('tmux: the pane has gone');
    const attach = ['-N', '-S', socket, 'attach-session', '-E', '-f', 'ignore-size', '-t', session];
    this.#client = new ControlClient(attach, {PATH: process.env.PATH}, () => this.resize());
    this.#take(() => this.#client.ready.then(() => this.#draw()));
  }

  type(keys: string): void {
    const bytes = Buffer.from(keys).toString('hex').match(/../g) ?? [];
    this.#give(async () => {
      for (let at = 0; at < bytes.length; at += KEYS_AT_ONCE) {
        await this.#client.send('send-keys', '-H', '-t', this.#pane, ...bytes.slice(at, at + KEYS_AT_ONCE));
      }
    });
  }

  paste(text: string): void {
    if (!text) return;
    const buffer = ['-b', `caco-${process.pid}`];
    this.#give(async () => {
      await this.#client.send('set-buffer', ...buffer, '--', text);
      await this.#client.send('paste-buffer', '-d', '-r', '-p', ...buffer, '-t', this.#pane);
    });
  }

  resize(): void {
    if (this.#isDrawingSoon) return;
    this.#isDrawingSoon = true;
    setTimeout(() => this.#take(() => this.#draw()), FRAME_MS);
  }

  leave(): void {
    this.#take(() => Promise.resolve(this.#display.end()));
  }

  #take(step: () => Promise<unknown>): void {
    this.#inOrder(step).catch((error: Error) => this.#display.end(error.message));
  }

  /** Copy mode, which this viewer does not show, would take the input for itself. */
  #give(send: () => Promise<void>): void {
    this.#take(async () => {
      await this.#cursor();
      await this.#client.send('copy-mode', '-q', '-t', this.#pane);
      await send();
    });
  }

  async #cursor() {
    const [facts = ''] = await this.#client.send('display-message', '-p', '-t', this.#pane, FACTS);
    if (!facts.startsWith(this.#proof)) throw new Error('tmux: the pane has gone');
    const [x = 0, y = 0, isShown] = facts.slice(this.#proof.length).split(' ').map(Number);
    return {x, y, isShown};
  }

  /** Of a pane that is too tall, it shows the lowest rows in use, as far as they include the cursor. */
  async #draw(): Promise<void> {
    this.#isDrawingSoon = false;
    const {x, y, isShown} = await this.#cursor();
    const lines = await this.#client.send('capture-pane', '-p', '-e', '-N', '-t', this.#pane);
    const {rows} = this.#display.size();
    const last = Math.max(
      y,
      lines.findLastIndex((line) => line.trim() !== ''),
    );
    const first = Math.max(0, Math.min(last + 1 - rows, isShown ? y : Infinity));

    // A style runs on from one line to the next, also from those that are left out.
    const styles =
      lines
        .slice(0, first)
        .join('')
        .match(/\x1b\[[\d;:]*m/g)
        ?.join('') ?? '';
    const picture = `\x1b[0m\x1b[H\x1b[J${styles}${lines.slice(first, first + rows).join('\r\n')}`;
    const cursor = `\x1b[${y - first + 1};${x + 1}H\x1b[?25${isShown ? 'h' : 'l'}`;
    this.#display.draw(`\x1b[?2026h${picture}${cursor}\x1b[?2026l`);
  }
}

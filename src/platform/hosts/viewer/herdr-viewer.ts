import {TerminalSession, type HerdrTerminal, type Role} from '../herdr/terminal-session.ts';
import type {Display, Viewer} from './viewer.ts';

const HELD_BY_ANOTHER = /already has an attached client|taken over/;

/**
 * Herdr lets one terminal at a time control a pane. While another does, this one only watches, and its first key takes
 * the pane over. So two cockpits never fight for one.
 */
export class HerdrViewer implements Viewer {
  readonly #terminal: HerdrTerminal;
  readonly #display: Display;
  #session: TerminalSession;
  #role: Role = 'control';
  #isLeaving = false;

  constructor(terminal: HerdrTerminal, display: Display) {
    this.#terminal = terminal;
    this.#display = display;
    this.#session = this.#open('control');
  }

  type(keys: string): void {
    if (this.#role === 'observe') this.#switchTo('take_over');
    this.#session.type(keys);
  }

  paste(text: string): void {
    this.type(`\x1b[200~${text}\x1b[201~`);
  }

  resize(): void {
    if (this.#role === 'observe') this.#switchTo('control');
    else this.#session.resize(this.#display.size());
  }

  leave(): void {
    this.#isLeaving = true;
    if (this.#role === 'observe') this.#session.kill();
    else this.#session.release();
  }

  #switchTo(role: Role): void {
    this.#session.removeAllListeners().kill();
    this.#session = this.#open(role);
  }

  #open(role: Role): TerminalSession {
    this.#role = role;
    return new TerminalSession(this.#terminal, role, this.#display.size())
      .on('frame', this.#display.draw)
      .on('closed', (reason) => {
        if (this.#isLeaving) this.#display.end();
        else if (HELD_BY_ANOTHER.test(reason)) this.#switchTo('observe');
        else this.#display.end(`Herdr: ${reason || 'the pane has gone'}`);
      });
  }
}

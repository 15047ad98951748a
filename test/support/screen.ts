import unicode11 from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';
import {spawn} from 'node-pty';
import {addSideMargins} from './side-margins.ts';
import {until} from './until.ts';

/** Esc is in its unambiguous form, so that it cannot merge with the key after it. */
export const KEY = {
  ...{enter: '\r', tab: '\t', shiftTab: '\x1b[Z', esc: '\x1b[27u', leave: '\x11', backspace: '\x7f'},
  ...{up: '\x1b[A', down: '\x1b[B', right: '\x1b[C', left: '\x1b[D'},
};

export const pasted = (text) => `\x1b[200~${text}\x1b[201~`;

/** A program on a real pty, drawn on an emulated screen. */
export class Screen {
  /** Every byte that the program has written. */
  output = '';
  exit = undefined;

  constructor([program, ...args], {cwd, env, columns = 140, rows = 40, hasMargins = false}) {
    this.terminal = new xterm.Terminal({cols: columns, rows, allowProposedApi: true, logLevel: 'off'});
    this.terminal.loadAddon(new unicode11.Unicode11Addon());
    this.terminal.unicode.activeVersion = '11';
    if (hasMargins) addSideMargins(this.terminal);
    this.pty = spawn(program, args, {cwd, env, cols: columns, rows, name: 'xterm-256color'});
    this.pty.onData((data) => {
      this.output += data;
      this.terminal.write(data);
    });
    this.pty.onExit((exit) => this.terminal.write('', () => (this.exit = exit)));
    this.terminal.onData((answer) => this.pty.write(answer));
  }

  press(...keys) {
    this.pty.write(keys.join(''));
  }

  get lines() {
    const buffer = this.terminal.buffer.active;
    return Array.from({length: this.terminal.rows}, (_, y) =>
      buffer.getLine(buffer.baseY + y).translateToString(true, 0, this.terminal.cols),
    );
  }

  get text() {
    return this.lines.join('\n');
  }

  cell(x, y) {
    const buffer = this.terminal.buffer.active;
    return buffer.getLine(buffer.baseY + y).getCell(x);
  }

  has(wanted) {
    return typeof wanted === 'string' ? this.text.includes(wanted) : wanted.test(this.text);
  }

  until(what, find) {
    return until(what, find, () => this.text);
  }

  /** Waits until all of these are on the screen at once. */
  shows(...wanted) {
    return this.until(`the screen to show ${wanted.join(' and ')}`, () => wanted.every((one) => this.has(one)));
  }

  drops(unwanted) {
    return this.until(`${unwanted} to leave the screen`, () => !this.has(unwanted));
  }

  /** Where some text starts, on a row that has only narrow characters before it. */
  async locate(text) {
    await this.shows(text);
    const y = this.lines.findIndex((line) => line.includes(text));
    return {x: this.lines[y].indexOf(text), y};
  }

  /** `code` 0 is the left button, 32 a drag with it, and 64 and 65 the wheel. */
  mouse(code, {x, y}, final = 'M') {
    this.press(`\x1b[<${code};${x + 1};${y + 1}${final}`);
  }

  async click(text) {
    const place = await this.locate(text);
    this.mouse(0, place);
    this.mouse(0, place, 'm');
  }

  resize(columns, rows) {
    this.terminal.resize(columns, rows);
    this.pty.resize(columns, rows);
  }

  exits() {
    return this.until('the program to exit', () => this.exit);
  }

  async close() {
    if (!this.exit) this.pty.kill('SIGHUP');
    await this.exits();
  }
}

/** Runs a command in a terminal, in a fleet's repository, until the fleet is removed. */
export function openScreen(fleet, argv, {cwd = fleet.repository, env = {}, ...size} = {}) {
  const screen = new Screen(argv, {cwd, env: {...fleet.environment, ...env}, ...size});
  fleet.cleanUps.push(() => screen.close());
  return screen;
}

export function openCaco(fleet, args, options = {}) {
  return openScreen(fleet, [process.execPath, fleet.launcher, ...args], options);
}

export async function openCockpit(fleet, options = {}) {
  const screen = openCaco(fleet, [], options);
  await screen.shows('● live');
  return screen;
}

import {spawnSync} from 'node:child_process';
import {randomBytes} from 'node:crypto';
import {EventEmitter} from 'node:events';
import {existsSync} from 'node:fs';
import {setTimeout as delay} from 'node:timers/promises';
import xterm from '@xterm/headless';
import {spawn} from 'node-pty';

export const HEADLESS = {cols: 120, rows: 40};
const WHEEL_UP = '\x1b[<64;1;1M';

/** A process on a real pty, and the screen that it has drawn. */
export class Terminal extends EventEmitter {
  id = `term_${randomBytes(8).toString('hex')}`;
  title = null;

  constructor([program, ...args], cwd, env) {
    super();
    // Trap 1: a folder that does not exist is no error.
    this.cwd = existsSync(cwd) ? cwd : process.env.HOME;
    this.screen = new xterm.Terminal({...HEADLESS, scrollback: 5000, allowProposedApi: true, logLevel: 'off'});
    this.pty = spawn(program, args, {...HEADLESS, cwd: this.cwd, env, name: 'xterm-256color'});
    this.pty.onData((output) => this.screen.write(output, () => this.emit('drawn')));
    this.pty.onExit(() => this.emit('exited'));
    this.screen.onData((answer) => this.type(answer));
    this.screen.onTitleChange((title) => (this.title = title));
  }

  type(text) {
    this.pty.write(text);
  }

  paste(text) {
    this.type(this.screen.modes.bracketedPasteMode ? `\x1b[200~${text}\x1b[201~` : text);
  }

  resize({cols, rows}) {
    this.screen.resize(cols, rows);
    try {
      this.pty.resize(cols, rows);
    } catch {
      // Its process has just ended.
    }
  }

  read({source, lines = 80, format = 'text'}) {
    const {active: buffer} = this.screen.buffer;
    const isRecent = source.startsWith('recent');
    // Trap 8: plain history is collected by scrolling the program.
    const isScrollable = buffer.type === 'alternate' && this.screen.modes.mouseTrackingMode !== 'none';
    if (isRecent && format === 'text' && isScrollable) this.type(WHEEL_UP);

    const first = isRecent ? Math.max(0, buffer.length - Math.min(lines, 1000)) : buffer.baseY;
    let text = '';
    for (let y = first; y < buffer.length; y++) {
      const isContinued = source === 'recent_unwrapped' && buffer.getLine(y + 1)?.isWrapped;
      const row = format === 'ansi' ? styled(buffer.getLine(y)) : buffer.getLine(y).translateToString(true);
      text += isContinued ? row : `${row}${format === 'ansi' ? '\r\n' : '\n'}`;
    }
    return text;
  }

  /** Ends with the cursor in its place. */
  frame({cols, rows}) {
    const {active: buffer} = this.screen.buffer;
    let bytes = '\x1b[?2026h\x1b[?25l';
    for (let y = 0; y < Math.min(rows, this.screen.rows); y++) {
      bytes += `\x1b[${y + 1};1H\x1b[2K${styled(buffer.getLine(buffer.baseY + y), cols)}`;
    }
    return `${bytes}\x1b[${buffer.cursorY + 1};${buffer.cursorX + 1}H\x1b[?25h\x1b[?2026l`;
  }

  /** Those on its terminal. */
  processes() {
    const columns = ['-o', 'pid=,stat=,args='];
    const {stdout} = spawnSync('ps', ['-t', this.pty.ptsName.replace('/dev/', ''), ...columns], {encoding: 'utf8'});
    return [...stdout.matchAll(/^ *(\d+) (\S+) +(.*)$/gm)].map(([, pid, state, line]) => ({
      pid: Number(pid),
      isForeground: state.includes('+'),
      argv: line.split(' '),
    }));
  }

  /** Trap 6: nothing in the pane gets more than a moment. */
  async end() {
    let pids = this.processes().map(({pid}) => pid);
    for (const signal of ['SIGHUP', 'SIGTERM', 'SIGKILL']) {
      pids = pids.filter((pid) => send(pid, signal));
      if (pids.length > 0) await delay(250);
    }
  }
}

function send(pid, signal) {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

function styled(line, columns = line.length) {
  let [text, style, blanks] = ['', '', ''];
  for (let x = 0; x < Math.min(columns, line.length); x++) {
    const cell = line.getCell(x);
    if (cell.getWidth() === 0) continue;
    const next = styleOf(cell);
    if (!cell.getChars() && !next && !style) blanks += ' ';
    else [text, blanks] = [`${text}${blanks}${next === style ? '' : `\x1b[0${next}m`}${cell.getChars() || ' '}`, ''];
    style = next;
  }
  return style ? `${text}\x1b[0m` : text;
}

function styleOf(cell) {
  const color = (code, value, isPalette, isRgb) =>
    isPalette ? `${code};5;${value}` : isRgb && `${code};2;${value >> 16};${(value >> 8) & 255};${value & 255}`;
  const codes = [
    ...[cell.isBold() && 1, cell.isDim() && 2, cell.isItalic() && 3, cell.isUnderline() && 4, cell.isInverse() && 7],
    color(38, cell.getFgColor(), cell.isFgPalette(), cell.isFgRGB()),
    color(48, cell.getBgColor(), cell.isBgPalette(), cell.isBgRGB()),
  ];
  return codes.map((code) => (code ? `;${code}` : '')).join('');
}

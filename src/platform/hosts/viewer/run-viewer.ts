import {HerdrViewer} from './herdr-viewer.ts';
import {InputSplitter, type Piece} from './input-splitter.ts';
import {TmuxViewer} from './tmux-viewer.ts';
import type {Display, Viewer} from './viewer.ts';

/** How long an Esc waits to turn out to be the start of a paste. */
const ESCAPE_MS = 25;
/** The alternate screen, with no wrapping and with bracketed paste. */
const MODES = {on: '\x1b[?1049h\x1b[?7l\x1b[?2004h', off: '\x1b[?2004l\x1b[?7h\x1b[0m\x1b[?25h\x1b[?1049l'};

/**
 * `caco pane-viewer HOST PROGRAM SERVER PANE [IDENTITY]` shows a pane in this terminal. As on Caco's own tmux server, every key is
 * the agent's but the two that leave, and the alternate screen says that typing may begin.
 */
export function runViewer([host, program = '', socket = '', pane = '', identity = '']: readonly string[]): void {
  const {stdin, stdout} = process;
  let hasBegun = false;
  const display: Display = {
    size: () => ({columns: stdout.columns, rows: stdout.rows}),
    draw(bytes) {
      if (!hasBegun) stdout.write(MODES.on);
      hasBegun = true;
      stdout.write(bytes);
    },
    end(problem) {
      if (hasBegun) stdout.write(MODES.off);
      if (problem) console.error(problem);
      process.exit(problem ? 1 : 0);
    },
  };
  stdin.setRawMode(true).setEncoding('utf8');
  const viewer =
    host === 'tmux'
      ? new TmuxViewer({program, socket, pane, identity}, display)
      : new HerdrViewer({program, socket, terminal: pane}, display);
  stdout.on('resize', () => viewer.resize());
  passInput(stdin, viewer);
}

function passInput(input: NodeJS.ReadStream, viewer: Viewer): void {
  const splitter = new InputSplitter();
  let timer: NodeJS.Timeout | undefined;
  const pass = (pieces: readonly Piece[]) => {
    for (const piece of pieces) {
      if (piece === 'leave') {
        input.pause();
        return viewer.leave();
      }
      if ('keys' in piece) viewer.type(piece.keys);
      else viewer.paste(piece.paste);
    }
  };
  input.on('data', (chunk: string) => {
    clearTimeout(timer);
    pass(splitter.read(chunk));
    if (splitter.isUndecided) timer = setTimeout(() => pass(splitter.read('', {isLast: true})), ESCAPE_MS);
  });
}

import {HostError} from '../terminal-host.ts';
import {TerminalSession, type HerdrTerminal} from './terminal-session.ts';

const DEADLINE_MS = 5000;
/** An observer sees no more columns than it asks for. */
const COLUMNS = 400;

/** Herdr's socket does not tell where the cursor is, but each frame that it draws ends by moving there. From 0. */
export function findCursor(terminal: HerdrTerminal, rows: number): Promise<{x: number; y: number}> {
  const session = new TerminalSession(terminal, 'observe', {columns: COLUMNS, rows});
  const deadline = setTimeout(() => session.kill(), DEADLINE_MS);
  return new Promise((resolve, reject) => {
    session.once('frame', (bytes) => {
      const [, row, column] = [...bytes.toString().matchAll(/\x1b\[(\d+);(\d+)H/g)].at(-1) ?? [];
      if (row) resolve({x: Number(column) - 1, y: Number(row) - 1});
      session.kill();
    });
    session.once('closed', (reason) => {
      clearTimeout(deadline);
      reject(new HostError(`Herdr: ${reason || 'it did not draw the pane'}`));
    });
  });
}

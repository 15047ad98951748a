import {execFileSync} from 'node:child_process';
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {SERVER_CONFIG} from '../../../src/platform/hosts/tmux/server-config.ts';
import {shellCommand} from '../../../src/platform/process/shell-quote.ts';
import type {RuntimeType} from '../../../src/platform/runtimes/index.ts';
import {readScreen} from '../../../src/platform/screens/read-screen.ts';
import type {Keyboard, Reading} from '../../../src/platform/screens/reading.ts';
import {USUAL_PACE, watch} from '../../../src/platform/screens/watch.ts';
import {until} from '../../support/until.ts';
import type {PaneCommand} from './pane.ts';

/** A pane as the daemon sees it: in colour, with its title, through `readScreen`. */
export interface Terminal extends Keyboard {
  /** Waits for a reading that passes the check. */
  reads(what: string, check: (reading: Reading) => unknown): Promise<Reading>;
  /** Types a prompt once the input box is empty. */
  send(text: string): Promise<void>;
  resize(columns: number): void;
  close(): Promise<void>;
}

export function openTerminal(type: RuntimeType, {argv, folder, environment, columns = 120}: PaneCommand): Terminal {
  const own = mkdtempSync(join(tmpdir(), 'caco-terminal-'));
  const [socket, config, start] = [join(own, 'socket'), join(own, 'config'), join(own, 'start')];
  const tmux = (args: string[], input?: string) =>
    execFileSync('tmux', ['-u', '-S', socket, '-f', config, ...args], {encoding: 'utf8', input});

  const variables = Object.entries({...environment, TERM: 'tmux-256color'}).map(([name, value]) => `${name}=${value}`);
  writeFileSync(
    start,
    `${shellCommand(['cd', folder])} && ${shellCommand(['exec', 'env', '-i', ...variables, ...argv])}`,
  );
  writeFileSync(config, SERVER_CONFIG);
  const session = tmux([
    'new-session',
    '-d',
    '-x',
    String(columns),
    '-y',
    '36',
    '-P',
    '-F',
    '#{pane_pid}',
    'sh',
    start,
  ]);

  async function read(): Promise<Reading> {
    const title = tmux(['display-message', '-p', '#{pane_title}']).trim();
    return readScreen(type, {text: tmux(['capture-pane', '-p', '-J', '-e']), title});
  }

  const terminal: Terminal = {
    read,
    press: async (key) => void tmux(['send-keys', key]),
    paste: async (text) => void tmux(['load-buffer', '-', ';', 'paste-buffer', '-p', '-d'], text),
    reads: (what, check) =>
      until(
        what,
        () => read().then((reading) => Boolean(check(reading)) && reading),
        async () => `${JSON.stringify({...(await read()), body: undefined})}\n${tmux(['capture-pane', '-p'])}`,
      ),
    async send(text) {
      await terminal.reads('an empty box', ({screen, input}) => screen === 'idle' && input === 'empty');
      await terminal.paste(text);
      // Gemini CLI takes an Enter that closely follows a paste for a line break.
      await until('the draft', () => watch(terminal, USUAL_PACE).holds(({input}) => input === 'draft'));
      await terminal.press('Enter');
    },
    resize: (width) => void tmux(['resize-window', '-x', String(width)]),
    async close() {
      tmux(['kill-server']);
      rmSync(own, {recursive: true, force: true});
      const processes = () => execFileSync('ps', ['-A', '-o', 'pgid=,stat='], {encoding: 'utf8'});
      await until(
        "the pane's processes to end",
        () => !new RegExp(`^ *${Number(session)} +[^Z ]`, 'm').test(processes()),
      );
    },
  };
  return terminal;
}

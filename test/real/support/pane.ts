import {execFileSync} from 'node:child_process';
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {SERVER_CONFIG} from '../../../src/platform/hosts/tmux/server-config.ts';
import {shellCommand} from '../../../src/platform/process/shell-quote.ts';
import {until} from '../../support/until.ts';

export interface PaneCommand {
  argv: readonly string[];
  folder: string;
  /** The program's whole environment, but for TERM. */
  environment: Record<string, string>;
  columns?: number;
}

export interface Pane {
  screen(): string;
  /** The lines that have scrolled off the top. */
  scrollback(): string;
  usesAlternateScreen(): boolean;
  shows(text: string): Promise<void>;
  /** Waits for a dialog, and picks the option whose label starts with this text. */
  choose(label: string): Promise<void>;
  /** Sends text or named keys, as `tmux send-keys` does. */
  press(...keys: string[]): void;
  /** Resolves once every process of the pane has ended. */
  close(): Promise<void>;
}

const ROWS = '30';
const REPEAT_MS = 1000;
const LASTING_MS = 400;
const SELECTED_OPTION = /^ *[❯›→] (?:\d\. )?(.+)$/gm;

/** Runs a program in the only pane of a tmux server of its own, which has Caco's config. */
export function openPane({argv, folder, environment, columns = 120}: PaneCommand): Pane {
  const own = mkdtempSync(join(tmpdir(), 'caco-pane-'));
  const tmux = (...args: string[]) =>
    execFileSync('tmux', ['-u', '-S', join(own, 'socket'), '-f', join(own, 'config'), ...args], {encoding: 'utf8'});

  // A script carries the command, since tmux takes no more than 16 KB of arguments.
  const variables = Object.entries({...environment, TERM: 'tmux-256color'}).map(([name, value]) => `${name}=${value}`);
  const script = [shellCommand(['cd', folder]), shellCommand(['exec', 'env', '-i', ...variables, ...argv])];
  writeFileSync(join(own, 'start'), script.join(' && '));
  writeFileSync(join(own, 'config'), SERVER_CONFIG);
  const size = ['-x', String(columns), '-y', ROWS];
  const group = Number(tmux('new-session', '-d', ...size, '-P', '-F', '#{pane_pid}', 'sh', join(own, 'start')));

  const screen = () => tmux('capture-pane', '-p', '-J').replace(/ +$/gm, '').trimEnd();
  const selection = () => [...screen().matchAll(SELECTED_OPTION)].at(-1)?.[1];

  /** A dialog ignores keys for a moment after it appears, and Claude Code takes an early one and then undoes it. */
  async function pressUntil(key: string, hasWorked: () => boolean): Promise<void> {
    let pressedAt = 0;
    let failedAt = Date.now();
    const lasts = () => {
      if (hasWorked()) return Date.now() - failedAt >= LASTING_MS;
      failedAt = Date.now();
      if (failedAt - pressedAt < REPEAT_MS) return false;
      pressedAt = failedAt;
      tmux('send-keys', key);
      return false;
    };
    await until(`${key} to be taken`, lasts, screen);
  }

  const shows = async (text: string) => void (await until(`"${text}"`, () => screen().includes(text), screen));
  return {
    screen,
    scrollback: () => tmux('capture-pane', '-p', '-J', '-S', '-', '-E', '-1'),
    usesAlternateScreen: () => tmux('display-message', '-p', '#{alternate_on}').trim() === '1',
    shows,
    press: (...keys) => void tmux('send-keys', ...keys),
    async choose(label) {
      const isSelected = () => selection()?.startsWith(label) === true;
      await shows(label);
      await pressUntil('Down', isSelected);
      await pressUntil('Enter', () => !isSelected());
    },
    async close() {
      tmux('kill-server');
      rmSync(own, {recursive: true, force: true});
      await until("the pane's processes to end", () => !hasLiveProcess(group));
    },
  };
}

function hasLiveProcess(group: number): boolean {
  const table = execFileSync('ps', ['-A', '-o', 'pgid=,stat='], {encoding: 'utf8'});
  return new RegExp(`^ *${group} +[^Z ]`, 'm').test(table);
}

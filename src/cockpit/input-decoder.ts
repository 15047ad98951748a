import type {Input, Mouse} from '../../hooks/input/input.ts';
import {keyOf} from './key-sequences.ts';

const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';

/** A control sequence, a colour report, a keypad key, a character with Alt, Esc before another Esc, or a character. */
const TOKEN = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\]\d+;[^\x07\x1b]*(?:\x07|\x1b\\)|\x1bO[A-Z]|\x1b[^\x1b]|./suy;
const UNFINISHED = /\x1b(?:\[[0-?]*[ -/]*|\]\d*(?:;[^\x07\x1b]*\x1b?)?|O)?$/y;

/** Turns what a terminal sends into keys, pastes, mouse events and reports, however it was cut into chunks. */
export class InputDecoder {
  #pending = '';

  /** Whether it holds an Esc that may yet be the start of a sequence. */
  get isUndecided(): boolean {
    return this.#pending !== '' && !this.#pending.startsWith(PASTE_START);
  }

  /** With `isLast`, nothing more is coming soon, so an unfinished sequence is taken as keys. */
  read(chunk: string, {isLast = false} = {}): Input[] {
    const text = this.#pending + chunk;
    const inputs: Input[] = [];
    let at = 0;
    while (at < text.length) {
      if (text.startsWith(PASTE_START, at)) {
        const end = text.indexOf(PASTE_END, at);
        if (end < 0) break;
        inputs.push({kind: 'paste', text: text.slice(at + PASTE_START.length, end)});
        at = end + PASTE_END.length;
        continue;
      }
      if (!isLast && matchAt(UNFINISHED, text, at)) break;
      const token = matchAt(TOKEN, text, at) ?? text.slice(at);
      const input = inputOf(token);
      if (input) inputs.push(input);
      at += token.length;
    }
    this.#pending = text.slice(at);
    return inputs;
  }
}

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

function inputOf(token: string): Input | undefined {
  if (token === '\x1b[I' || token === '\x1b[O') return {kind: 'focus', bytes: token};
  if (/^\x1b\[\?69;[12]\$y$/.test(token)) return {kind: 'margins'};

  const [, code, column, row, final] = /^\x1b\[<(\d+);(\d+);(\d+)([Mm])$/.exec(token) ?? [];
  if (final) {
    const action = mouseAction(Number(code), final);
    return action && {kind: 'mouse', action, code: Number(code), x: Number(column) - 1, y: Number(row) - 1};
  }
  const [, which, ...channels] = /^\x1b\]1([01]);rgb:(\w\w)\w*\/(\w\w)\w*\/(\w\w)/.exec(token) ?? [];
  if (which) return {kind: 'color', of: which === '0' ? 'foreground' : 'background', hex: `#${channels.join('')}`};
  return keyOf(token);
}

function mouseAction(code: number, final: string): Mouse['action'] | undefined {
  if (code & 64) return (['wheel_up', 'wheel_down'] as const)[code & 3];
  if (final === 'm') return 'release';
  return code & 32 ? 'drag' : 'press';
}

import type {Key} from '../../hooks/input/input.ts';

const [SHIFT, ALT, CTRL] = [1, 2, 4];

const BY_CODE: Record<number, string> = {9: 'tab', 13: 'enter', 27: 'esc', 32: 'space', 127: 'backspace'};
const BY_LETTER: Record<string, string> = {
  ...{A: 'up', B: 'down', C: 'right', D: 'left', H: 'home', F: 'end'},
  ...{P: 'f1', Q: 'f2', R: 'f3', S: 'f4', Z: 'shift+tab'},
};
const BY_NUMBER: Record<number, string> = {
  ...{1: 'home', 2: 'insert', 3: 'delete', 4: 'end', 5: 'pageup', 6: 'pagedown', 7: 'home', 8: 'end'},
  ...{11: 'f1', 12: 'f2', 13: 'f3', 14: 'f4', 15: 'f5', 17: 'f6', 18: 'f7', 19: 'f8'},
  ...{20: 'f9', 21: 'f10', 23: 'f11', 24: 'f12'},
};

/** The kitty protocol numbers the keypad from here: what each of its keys sends elsewhere. */
const KEYPAD_START = 57_399;
const KEYPAD = [...'0123456789./*-+\r=,', ...'D C A B 5~ 6~ H F 2~ 3~'.split(' ').map((end) => `\x1b[${end}`)];

/** Reads one whole character or escape sequence. One that is no key gives nothing. */
export function keyOf(sequence: string): Key | undefined {
  const kitty = /^\x1b\[(\d+)[\d:]*(?:;(\d+)[\d:;]*)?u$/.exec(sequence);
  if (kitty) return extendedKey(Number(kitty[1]), modifiersOf(kitty[2]));
  const xterm = /^\x1b\[27;(\d+);(\d+)~$/.exec(sequence);
  if (xterm) return extendedKey(Number(xterm[2]), modifiersOf(xterm[1]));

  const [, number, modifiers, final] = /^\x1b[[O](\d*)(?:;(\d+))?([A-Z~])$/.exec(sequence) ?? [];
  if (final) {
    const name = final === '~' ? BY_NUMBER[Number(number)] : BY_LETTER[final];
    const held = modifiersOf(modifiers);
    const bytes = modifiers
      ? sequence.replace(/;\d+/, held ? `;${held + 1}` : '').replace(/\[1(?=[A-Z])/, '[')
      : sequence;
    return name ? key(prefix(held) + name, bytes) : undefined;
  }
  const [first = '', second, ...rest] = sequence;
  if (rest.length > 0) return undefined;
  return second === undefined ? plainKey(first) : key(`alt+${plainKey(second).name}`, sequence);
}

function plainKey(character: string): Key {
  const code = character.codePointAt(0) ?? 0;
  if (code === 32) return {...key('space', ' '), text: ' '};
  const name = BY_CODE[code];
  if (name) return key(name, character);
  if (code < 32) return key(`ctrl+${String.fromCharCode(code + 64).toLowerCase()}`, character);
  return {...key(character, character), text: character};
}

/** A key that has a classic encoding gets it, so that every program understands it. Others become CSI u. */
function extendedKey(code: number, modifiers: number): Key | undefined {
  const keypad = KEYPAD[code - KEYPAD_START];
  if (keypad) return keypad.length === 1 ? extendedKey(keypad.charCodeAt(0), modifiers) : keyOf(keypad);
  if (code > 0x10ffff || (code >= 0xe000 && code <= 0xf8ff)) return undefined;

  const classic = classicBytes(String.fromCodePoint(code), modifiers & ~ALT);
  if (classic !== undefined && !(modifiers & ALT)) return keyOf(classic);
  if (classic?.length === 1) return keyOf(`\x1b${classic}`);
  return key(prefix(modifiers) + (BY_CODE[code] ?? String.fromCodePoint(code)), `\x1b[${code};${modifiers + 1}u`);
}

function classicBytes(character: string, modifiers: number): string | undefined {
  if (modifiers === 0) return character;
  if (modifiers === CTRL && /[a-z@[\\\]^_ ]/i.test(character)) return String.fromCharCode(character.charCodeAt(0) & 31);
  if (modifiers === CTRL && /[-/]/.test(character)) return '\x1f';
  if (modifiers !== SHIFT || character === '\r') return undefined;
  return character === '\t' ? '\x1b[Z' : character.toUpperCase();
}

/** Caps Lock, Num Lock and the like do not make another key. */
function modifiersOf(parameter: string | undefined): number {
  return (Number(parameter ?? 1) - 1) & (SHIFT | ALT | CTRL);
}

function prefix(modifiers: number): string {
  return [modifiers & CTRL && 'ctrl+', modifiers & ALT && 'alt+', modifiers & SHIFT && 'shift+']
    .filter(Boolean)
    .join('');
}

function key(name: string, bytes: string): Key {
  return {kind: 'key', name, bytes, text: undefined};
}

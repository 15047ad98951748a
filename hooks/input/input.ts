export interface Key {
  kind: 'key';
  /** A character, or a name such as `enter`, `space`, `ctrl+q` or `shift+tab`. */
  name: string;
  /** What the key types, if it types anything. */
  text: string | undefined;
  /** What a program in a pane is sent. */
  bytes: string;
}

export interface Paste {
  kind: 'paste';
  text: string;
}

export interface Mouse {
  kind: 'mouse';
  action: 'press' | 'drag' | 'release' | 'wheel_up' | 'wheel_down';
  /** The button and its modifiers, as the terminal numbers them. */
  code: number;
  x: number;
  y: number;
}

/** The terminal speaks for itself. */
export type Report =
  {kind: 'focus'; bytes: string} | {kind: 'color'; of: 'foreground' | 'background'; hex: string} | {kind: 'margins'};

export type Typed = Key | Paste;
export type Input = Typed | Mouse | Report;

export const NAMED_KEYS = [
  ...['enter', 'tab', 'esc', 'space', 'backspace', 'delete', 'insert'],
  ...['up', 'down', 'left', 'right', 'home', 'end', 'pageup', 'pagedown'],
  ...Array.from({length: 12}, (_, index) => `f${index + 1}`),
];

/** The keys that leave a pane. Every other key is the agent's. */
export const LEAVE_KEYS = ['ctrl+q', 'ctrl+]'];

export function nameOf(input: Typed): string {
  return input.kind === 'key' ? input.name : 'paste';
}

/** How far a turn of the wheel scrolls. */
export function wheelLines({action}: Mouse): number {
  if (action === 'wheel_up') return -3;
  return action === 'wheel_down' ? 3 : 0;
}

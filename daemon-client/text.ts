/** Control characters, and the marks that reorder text, other than line feed and tab. */
const UNPRINTABLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
/** Characters that are one column wide and never join their neighbours: ASCII, box drawing and Caco's own glyphs. */
const SIMPLE = /^[ -~\u00a0-\u00ac\u00ae-\u02ff\u2010-\u2027\u2190-\u21ff\u2500-\u25fc✓✗❯]*$/;
const COLOR = /(\x1b\[[\d;:]*m)/g;

/** Makes text from users and agents safe for a terminal: what would be a control shows as a mark instead. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, '\ufffd');
}

/** As `printable`, and keeps colours. */
export function printableWithColor(text: string): string {
  return text
    .split(COLOR)
    .map((part, index) => (index % 2 === 0 ? printable(part) : part))
    .join('');
}

/** Whether every terminal agrees on the width of this text. */
export function isSimple(text: string): boolean {
  return SIMPLE.test(text);
}

/** The columns that a text takes, colours aside, if it is simple. */
export function simpleWidth(text: string): number | undefined {
  const plain = text.replace(COLOR, '');
  return isSimple(plain) ? plain.length : undefined;
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, ' ').trim();
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** The time since an instant, in its largest unit: `45s`, `12m`, `3h`, `2d`. */
export function age(since: string | number, now: number): string {
  const seconds = Math.max(0, Math.floor((now - new Date(since).getTime()) / 1000));
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  if (seconds < 86_400) return `${Math.floor(seconds / 3600)}h`;
  return `${Math.floor(seconds / 86_400)}d`;
}

/** The local time of day, as `14:02:11`. */
export function clockTime(instant: string): string {
  return new Date(instant).toTimeString().slice(0, 8);
}

/** A length of time, in the largest unit that gives it exactly: `90s`, `10m`, `2h`. */
export function duration(seconds: number): string {
  const units = [
    [86_400, 'd'],
    [3600, 'h'],
    [60, 'm'],
  ] as const;
  const [size, unit] = units.find(([each]) => seconds >= each && seconds % each === 0) ?? [1, 's'];
  return `${seconds / size}${unit}`;
}

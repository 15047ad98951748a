// What is not known until the text runs is carried inside strings, as one of Unicode's noncharacters.

/** Any text at all. */
export const UNKNOWN = '\ufdd0';
/** Any text, from the network. */
export const DOWNLOADED = '\ufdd1';
/** Text that may hold the pid of the daemon or of a terminal host. */
export const FLEET_PID = '\ufdd2';
/** An unknown name, such as a branch's or a line that `xargs` fills in, which is taken to be no shell code or flag. */
export const NAME = '\ufdd3';
/** Parts the elements of an array, and the fields of a word. */
export const BREAK = '\ufdd4';

// These stand for characters that were not quoted, and for a pair of quotes. None outlives the expansion of its word.
export const ACTIVE = {'{': '\ufdd5', ',': '\ufdd6', '}': '\ufdd7', '~': '\ufdd8'} as const;
export const QUOTES = '\ufdd9';

/** Stands for a count, a time or the pid of a child. It is above any real pid. */
export const SOME_NUMBER = '99999999';

export function isKnown(text: string): boolean {
  return !/[\ufdd0-\ufdd3]/.test(text);
}

export function mayBeCode(text: string): boolean {
  return /[\ufdd0-\ufdd2]/.test(text);
}

/** Unknown text that was made from these, and so may be whatever they may be. */
export function derivedFrom(...sources: readonly (string | undefined)[]): string {
  const all = sources.join('');
  return [DOWNLOADED, FLEET_PID].filter((mark) => all.includes(mark)).join('') || UNKNOWN;
}

export function replaceUnknown(text: string, stand: string): string {
  return text.replace(/[\ufdd0-\ufdd3]+/g, stand);
}

export function withoutMarks(text: string): string {
  return text.replace(/[\ufdd0-\ufdd9]/g, '\ufffd');
}

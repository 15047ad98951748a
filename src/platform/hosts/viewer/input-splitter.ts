const [PASTE_START, PASTE_END] = ['\x1b[200~', '\x1b[201~'];
/** Ctrl+Q and Ctrl+]. */
const LEAVE_KEY = /[\x11\x1d]/;

export type Piece = {keys: string} | {paste: string} | 'leave';

/** Cuts a terminal's input into keys, whole pastes and the key that leaves, however it arrives. */
export class InputSplitter {
  #pending = '';

  /** It holds what may be Esc, or the start of a paste. */
  get isUndecided(): boolean {
    return this.#pending !== '' && !this.#pending.startsWith(PASTE_START);
  }

  /** With `isLast`, nothing more is coming soon, so what is undecided is taken as keys. */
  read(chunk: string, {isLast = false} = {}): Piece[] {
    let text = this.#pending + chunk;
    const pieces: Piece[] = [];
    for (let start = text.indexOf(PASTE_START); start >= 0; start = text.indexOf(PASTE_START)) {
      pieces.push(...keysOf(text.slice(0, start)));
      const end = text.indexOf(PASTE_END, start);
      this.#pending = text.slice(start);
      if (end < 0) return pieces;
      pieces.push({paste: text.slice(start + PASTE_START.length, end)});
      text = text.slice(end + PASTE_END.length);
    }
    const escape = text.lastIndexOf('\x1b');
    const cut = !isLast && escape >= 0 && PASTE_START.startsWith(text.slice(escape)) ? escape : text.length;
    this.#pending = text.slice(cut);
    return [...pieces, ...keysOf(text.slice(0, cut))];
  }
}

function keysOf(text: string): Piece[] {
  const [keys = '', ...afterLeaving] = text.split(LEAVE_KEY);
  return [...(keys ? [{keys}] : []), ...(afterLeaving.length > 0 ? (['leave'] as const) : [])];
}

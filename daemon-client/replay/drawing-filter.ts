/** A sequence that is still open after this much is given up. */
const LONGEST_SEQUENCE = 256;

/** Sequences that move the cursor, erase, scroll or colour. No terminal answers any of them. */
const DRAWS = /^\x1b(?:\[(?:\d{0,4}[;:])*\d{0,4}[@A-HJKLMPSTXZ`abdefgmrsu]|\[4[hl]|[78DEHMc]|[()][0AB])$/;
const SETS_MODES = /^\x1b\[\?([\d;]+)([hl])$/;
/** Origin, wrapping, the cursor, and the alternate screen. */
const DRAWING_MODES = new Set(['6', '7', '25', '47', '1047', '1048', '1049']);

const CONTROL = /[\0-\x07\x0e-\x1f\x7f-\x9f]/g;
const SEQUENCE = /\x1b(?:\[[ -?]*[@-~]|[ -/]+[0-~]|(?!\[)[0-~])/y;
const UNFINISHED = /\x1b(?:\[[ -?]*|[ -/]*)$/y;
/** Titles, links, the clipboard, pictures and what is meant to pass through tmux. */
const OPENS_STRING = /^\x1b[\]PX^_k]$/;
const ENDS_STRING = /[\x07\x18\x1a\x1b]/g;
const SHIFTS = '\x0e\x0f';

/**
 * Keeps of a terminal's output only what draws. An export is played straight into someone's terminal, where the rest
 * could write the clipboard or type an answer. However the output is split, the same comes through.
 */
export class DrawingFilter {
  #unfinished = '';
  #isInString = false;

  take(output: string): string {
    const text = this.#unfinished + output;
    this.#unfinished = '';
    let kept = '';
    for (let at = 0; at < text.length;) {
      const stop = find(this.#isInString ? ENDS_STRING : CONTROL, text, at)?.index ?? text.length;
      if (!this.#isInString) kept += text.slice(at, stop);
      if (stop === text.length) break;

      const sequence = this.#sequenceAt(text, stop);
      this.#isInString = OPENS_STRING.test(sequence);
      if (!this.#unfinished) kept += drawingPart(sequence);
      at = stop + sequence.length;
    }
    return kept;
  }

  #sequenceAt(text: string, at: number): string {
    const start = text.slice(at, at + LONGEST_SEQUENCE);
    const whole = find(SEQUENCE, start, 0)?.[0];
    if (whole) return whole;
    if (start.length < LONGEST_SEQUENCE && find(UNFINISHED, start, 0)) return (this.#unfinished = start);
    return text.charAt(at);
  }
}

function find(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

function drawingPart(sequence: string): string {
  if (DRAWS.test(sequence) || (sequence.length === 1 && SHIFTS.includes(sequence))) return sequence;
  const [, modes = '', final] = SETS_MODES.exec(sequence) ?? [];
  const kept = modes.split(';').filter((mode) => DRAWING_MODES.has(mode));
  return kept.length > 0 ? `\x1b[?${kept.join(';')}${final}` : '';
}

import wrapAnsi from 'wrap-ansi';
import type {Agent} from '../../../../daemon-client/records/agent.ts';
import type {ChildOutcome} from '../../../../daemon-client/records/child.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import {oneLine, printable} from '../../../../daemon-client/text.ts';
import type {Theme, Tone} from '../api.ts';

/** One line of a card or a list. Its text may be an agent's. */
export interface Row {
  text: string;
  tone?: Tone;
}

const LONGEST_ROW = 400;

const OUTCOMES: Record<ChildOutcome, [glyph: string, tone: Tone]> = {
  done: ['+', 'success'],
  blocked: ['?', 'warning'],
  no_result: ['!', 'warning'],
  failed: ['x', 'error'],
  timeout: ['x', 'error'],
};

export function childRow({name, profile, state, reason, note, choices, delegation}: Agent): Row {
  const label = `${delegation?.label ?? name} (${profile})`;
  const {outcome, verdict, question} = {...delegation};
  if (outcome) {
    const [glyph, tone] = OUTCOMES[outcome];
    const detail = question ? `: ${question}` : verdict === 'suspect' ? ', suspect' : '';
    return {text: `${glyph} ${label} ${outcome.replace('_', ' ')}${detail}`, tone};
  }
  if (choices > 0) return {text: `? ${label} waits for you: ${reason}`, tone: 'warning'};
  if (hasEnded(state) || state === 'paused') return {text: `- ${label} paused`, tone: 'muted'};
  return {text: `⠏ ${label} ${state === 'pending' ? reason : (note ?? 'running')}`, tone: 'accent'};
}

/** The lines that a text takes. */
export function wrapped(text: string, width: number): string[] {
  return wrapAnsi(printable(text).replaceAll('\t', '  '), Math.max(2, width), {hard: true, trim: false}).split('\n');
}

/** It is cut at the width. */
export function drawn({text, tone = 'text'}: Row, width: number, theme: Theme, margin = ' '): string {
  const line = margin + oneLine(text.slice(0, LONGEST_ROW));
  const [start = ''] = wrapAnsi(line, Math.max(2, width), {hard: true, wordWrap: false, trim: false}).split('\n');
  return theme.fg(tone, start);
}

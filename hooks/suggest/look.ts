import type {Suggestion, SuggestionSet} from '../../daemon-client/records/suggestion.ts';
import {standingOf, type Standing} from '../../daemon-client/suggestion-text.ts';
import {oneLine} from '../../daemon-client/text.ts';

type Word = Standing | 'changed' | 'starting';
type Tone = 'accent' | 'muted' | 'good' | 'warning' | 'bad';

const LOOKS: Record<Word, [glyph: string, tone: Tone]> = {
  ready: ['○', 'accent'],
  changed: ['⚠', 'warning'],
  starting: ['…', 'accent'],
  running: ['●', 'accent'],
  succeeded: ['✓', 'good'],
  failed: ['✗', 'bad'],
  cancelled: ['·', 'muted'],
  interrupted: ['!', 'warning'],
  dismissed: ['·', 'muted'],
  denied: ['✗', 'bad'],
  invalid: ['?', 'warning'],
};

export interface Look {
  glyph: string;
  word: Word;
  tone: Tone;
}

/** A state as a glyph, a word and a colour, any one of which can be missed. */
export function lookOf(word: Word): Look {
  const [glyph, tone] = LOOKS[word];
  return {glyph, word, tone};
}

/** `starting` is the item whose run is on its way. */
export function itemLook(item: Suggestion, starting?: string): Look {
  const standing = standingOf(item);
  if (item.uuid === starting && standing !== 'running') return lookOf('starting');
  return lookOf(standing === 'ready' && item.changed ? 'changed' : standing);
}

export function sourceOf({source, model}: SuggestionSet): string {
  return source === 'rules' ? 'from rules' : `from ${oneLine(model ?? 'a model')}`;
}

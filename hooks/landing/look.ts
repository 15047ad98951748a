import {isOld, landingText} from '../../daemon-client/landing-text.ts';
import type {Landing, LandingStatus} from '../../daemon-client/records/landing.ts';

type Tone = 'accent' | 'muted' | 'good' | 'warning' | 'bad';

const LOOKS: Record<LandingStatus, [glyph: string, tone: Tone]> = {
  awaiting_approval: ['?', 'warning'],
  queued: ['…', 'accent'],
  checking: ['●', 'accent'],
  publishing: ['●', 'accent'],
  pr_open: ['↗', 'accent'],
  landed: ['✓', 'good'],
  recorded: ['✓', 'good'],
  skipped: ['·', 'muted'],
  rejected: ['✗', 'bad'],
  cancelled: ['·', 'muted'],
};

/** A landing as a glyph, some words and a colour, any one of which can be missed. */
export function landingLook(landing: Landing): {glyph: string; words: string; tone: Tone} {
  const {status, pull_request: pull} = landing;
  const [glyph, tone] = LOOKS[status];
  const look = {glyph, tone, words: landingText(landing, Date.now())};
  if (status !== 'pr_open' || !pull) return look;
  if (isOld(pull, Date.now())) return {...look, tone: 'muted'};
  return pull.checks === 'failing' || pull.review === 'changes_requested' ? {...look, tone: 'bad'} : look;
}

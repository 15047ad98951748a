import type {TurnRow} from './turn-table.ts';

const HOUR_MS = 3600_000;

/**
 * Roles that pass a bead back and forth, or answer each other's messages, would spend without end. Says why an agent that
 * has had these turns should have no more until the operator says so.
 */
export function runaway(turns: readonly TurnRow[], bead: string | undefined, most: number, now: number) {
  const sinceAsked = turns.slice(turns.findLastIndex(({escalated}) => escalated) + 1);
  const paid = sinceAsked.filter(({status}) => status !== 'rate_limited');
  if (bead) return paid.length >= most ? `${bead} has had ${paid.length} turns, and is not done` : undefined;

  const unasked = paid.slice(paid.findLastIndex(({cause}) => /from (the )?operator$/.test(cause)) + 1);
  const {length} = unasked.filter(({started_at: at}) => now - Date.parse(at) < HOUR_MS);
  return length >= most ? `messages that were not yours have caused ${length} turns within an hour` : undefined;
}

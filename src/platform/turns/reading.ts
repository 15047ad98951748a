import type {Entry} from '../hosts/none/protocol.ts';
import type {Reading} from '../screens/reading.ts';

const BODY_LENGTH = 400;

/** A turn is never idle: it works until its program exits. */
export function turnReading(entries: readonly Entry[]): Reading {
  const latest = entries.findLast(({kind}) => kind !== 'notice' && kind !== 'error');
  return {
    screen: 'working',
    evidence: [{rule: 'turn', text: 'its turn is under way'}],
    isBusy: true,
    input: 'empty',
    body: (latest?.output ?? latest?.text ?? '').slice(-BODY_LENGTH),
  };
}

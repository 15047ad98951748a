import type {Spot} from '../../review/review.ts';
import {fit, toRow, type Row} from '../../screen/cells.ts';
import type {Span} from '../../screen/style.ts';

/** A row of a diff, which is laid out only when it is on the screen. */
export interface Entry {
  row: (left: number) => Row;
  /** What is searched and copied, if not what is shown. */
  text?: string;
  /** Side by side there may be two, the old before the new. */
  spots?: readonly Spot[];
}

export function lineEntry(width: number, spans: readonly Span[], spot?: Spot): Entry {
  return {row: () => fit(toRow(...spans), width), ...(spot && {spots: [spot]})};
}

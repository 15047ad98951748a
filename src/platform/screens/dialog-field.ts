import {oneLine} from './capture.ts';
import type {FieldLayout} from './layout.ts';

/** Takes a text field out of a dialog's lines, since what is typed there could pass for options. */
export function takeField(lines: string[], {block}: FieldLayout): {lines: string[]; held?: string} {
  const text = lines.join('\n');
  const found = block?.exec(text);
  if (!found) return {lines};
  const rest = `${text.slice(0, found.index)}\n${text.slice(found.index + found[0].length)}`;
  return {lines: rest.split('\n'), held: oneLine(found[1] ?? '')};
}

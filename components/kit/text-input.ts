import {valueOf, type TextField} from '../../hooks/input/text-field.ts';
import type {Picture, Size} from '../../hooks/screen/area.ts';
import {crop, paragraph, span, toRow, type Row} from '../../hooks/screen/cells.ts';
import type {Theme} from '../../hooks/screen/themes.ts';

/** Only this much on each side of the cursor is laid out, however much was pasted. */
const CONTEXT = 4000;

/** A field on one line, after a prompt, scrolled to show its cursor. */
export function lineInput(
  prompt: Row,
  field: TextField,
  placeholder: string,
  width: number,
  theme: Theme,
): Required<Picture> {
  const before = toRow(span(field.before.slice(-CONTEXT)));
  const text = valueOf(field)
    ? [...before, ...toRow(span(field.after.slice(0, CONTEXT)))]
    : toRow(span(placeholder, theme.muted));
  const room = width - prompt.length;
  const left = Math.max(0, before.length - room + 1);
  return {rows: [[...prompt, ...crop(text, left, room)]], cursor: {x: prompt.length + before.length - left, y: 0}};
}

/** A field of several lines, wrapped, and scrolled to show its cursor. */
export function boxInput(
  field: TextField,
  placeholder: string,
  {width, height}: Size,
  theme: Theme,
): Required<Picture> {
  if (!valueOf(field)) return {rows: paragraph(placeholder, width, theme.muted), cursor: {x: 0, y: 0}};

  const before = field.before.slice(-CONTEXT);
  const after = field.after.slice(0, CONTEXT);
  const [restOfLine = ''] = after.split('\n');
  // The last column is kept free for the cursor.
  const upToLineEnd = paragraph(before + restOfLine, width - 1);
  let [y, behind] = [upToLineEnd.length - 1, toRow(span(restOfLine)).length];
  while (y > 0 && behind > (upToLineEnd[y]?.length ?? 0)) behind -= upToLineEnd[y--]?.length ?? 0;

  const top = Math.max(0, y - height + 1);
  const x = Math.max(0, (upToLineEnd[y]?.length ?? 0) - behind);
  return {rows: paragraph(before + after, width - 1).slice(top, top + height), cursor: {x, y: y - top}};
}

import type {Facts} from '../../daemon-client/health-text.ts';
import {blanks, fit, paragraph, span, toRow, type Row} from '../screen/cells.ts';
import type {Theme} from '../screen/themes.ts';
import {documentOf, type Content} from './document.ts';

export interface Panel {
  heading: string;
  /** Labels may repeat, so they can also be given as pairs. */
  facts?: Facts | readonly (readonly [string, string])[];
  /** Markdown, below the facts. */
  text?: string;
}

const LABEL_WIDTH = 13;

/** Panels of labelled values or of text, one below another. */
export function factsContent(panels: readonly Panel[]): Content {
  return (width, theme) => {
    const rows: Row[] = [];
    const sections: number[] = [];
    for (const {heading, facts = [], text} of panels) {
      if (rows.length > 0) rows.push([]);
      sections.push(rows.length);
      rows.push(toRow(span(` ${heading}`, {...theme.accent, bold: true})));
      const pairs: readonly (readonly [string, string | null])[] = Array.isArray(facts) ? facts : Object.entries(facts);
      const body = pairs.flatMap(([label, value]) => (value ? labelled(label, value, width, theme) : []));
      for (const row of text === undefined ? body : body.concat(prose(text, width, theme))) rows.push(row);
    }
    return {...documentOf(rows), sections};
  };
}

function labelled(label: string, value: string, width: number, theme: Theme): Row[] {
  return paragraph(value, width - LABEL_WIDTH).map((row, index) => [
    ...fit(toRow(span(index === 0 ? ` ${label}` : '', theme.muted)), LABEL_WIDTH),
    ...row,
  ]);
}

/** Headings and finished tasks stand out, and the rest of a list item lines up with its start. */
function prose(text: string, width: number, theme: Theme): Row[] {
  if (!text.trim()) return [toRow(span(' none yet', theme.muted))];
  return text
    .trimEnd()
    .replace(/^\s*\n/, '')
    .split(/\r?\n/)
    .flatMap((line) => {
      const [marker = ''] = /^ {0,12}(?:[-*] (?:\[[ x]\] )?|\d{1,6}\.? )?/i.exec(line) ?? [];
      const style = /^#{1,6} /.test(line) ? theme.strong : /x/i.test(marker) ? theme.good : undefined;
      return paragraph(line.slice(marker.length), width - marker.length - 1, style).map((row, index) => [
        ...(index === 0 ? toRow(span(` ${marker}`, style)) : blanks(marker.length + 1)),
        ...row,
      ]);
    });
}

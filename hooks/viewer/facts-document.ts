import type {Facts} from '../../daemon-client/health-text.ts';
import {fit, paragraph, span, toRow, type Row} from '../screen/cells.ts';
import type {Theme} from '../screen/themes.ts';
import {documentOf, type Content} from './document.ts';

export interface Panel {
  heading: string;
  /** Labels may repeat, so they can also be given as pairs. */
  facts: Facts | readonly (readonly [string, string])[];
}

const LABEL_WIDTH = 13;

/** Panels of labelled values, one below another. */
export function factsContent(panels: readonly Panel[]): Content {
  return (width, theme) => {
    const rows: Row[] = [];
    const sections: number[] = [];
    for (const {heading, facts} of panels) {
      if (rows.length > 0) rows.push([]);
      sections.push(rows.length);
      rows.push(toRow(span(` ${heading}`, {...theme.accent, bold: true})));
      const pairs: readonly (readonly [string, string | null])[] = Array.isArray(facts) ? facts : Object.entries(facts);
      for (const [label, value] of pairs) if (value) rows.push(...labelled(label, value, width, theme));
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

import {contenderTable, fileTable, trialReasons, type Contender} from '../../daemon-client/compare-text.ts';
import {oneLine} from '../../daemon-client/text.ts';
import {fit, paragraph, span, toRow, type Row} from '../screen/cells.ts';
import type {Theme} from '../screen/themes.ts';
import {documentOf, type Content} from '../viewer/document.ts';

const GAP = 2;
const NARROWEST = 6;

export function compareContent(contenders: readonly Contender[]): Content {
  const files = fileTable(contenders);
  return (width, theme) => {
    const blocks = [
      tableRows(contenderTable(contenders), width, theme),
      trialReasons(contenders).flatMap((reason) => paragraph(oneLine(reason), width, theme.muted)),
      files.length > 1 ? tableRows(files, width, theme) : [],
    ];
    return documentOf(blocks.flatMap((rows) => (rows.length > 0 ? [[], ...rows] : [])).slice(1));
  };
}

/** Where there is too little room, the widest column gives way. */
function tableRows(table: readonly (readonly string[])[], room: number, theme: Theme): Row[] {
  const toneOf = (text: string) => (text.startsWith('✓') ? theme.good : text.startsWith('✗') ? theme.bad : undefined);
  const cells = table.map((row, index) =>
    row.map((text) => toRow(span(oneLine(text), index === 0 ? theme.muted : toneOf(text)))),
  );
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  const total = () => widths.reduce((sum, width) => sum + width + GAP, -GAP);
  while (total() > room && Math.max(...widths) > NARROWEST) {
    const widest = Math.max(...widths);
    widths[widths.indexOf(widest)] = widest - 1;
  }
  const gap = toRow(span(' '.repeat(GAP)));
  return cells.map((row) =>
    fit(
      row.flatMap((cell, column) => [...(column > 0 ? gap : []), ...fit(cell, widths[column] ?? 0)]),
      room,
    ),
  );
}

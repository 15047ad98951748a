import {placeOf, type Hit} from '../../daemon-client/records/history.ts';
import {reveal} from '../agents/selection.ts';
import {openSheet} from '../dialogs/sheet.ts';
import {paragraph, span, toRow, wrap, type Row} from '../screen/cells.ts';
import type {Theme} from '../screen/themes.ts';
import {uiStore} from '../stores/ui.ts';
import {documentOf, type Document} from '../viewer/document.ts';
import {closeReader, openReader, readerStore, whenLoaded} from '../viewer/reader.ts';
import {textBetween} from '../viewer/search.ts';
import {detailViewer} from '../viewer/viewer.ts';

const SHEET_WIDTH = 120;

/** Selects the hit's agent, and shows the hit: in the Logs tab if it is there, and otherwise with the lines around it. */
export function visitHit(hit: Hit): void {
  reveal(hit.agent_id);
  if (hit.source !== 'log') return showAround(hit);

  uiStore.setState({tab: 'logs'});
  openReader();
  whenLoaded(() => {
    const row = rowOf(hit, detailViewer.document);
    if (row === undefined) {
      closeReader();
      return showAround(hit);
    }
    readerStore.setState({cursor: row, query: hit.excerpt.slice(hit.match.start, hit.match.end)});
    detailViewer.scrollTo(row - Math.floor(detailViewer.size.height / 2));
  });
}

export function markedExcerpt({excerpt, match: {start, end}}: Hit, theme: Theme, from = 0): Row {
  const lead = span((from > 0 ? '…' : '') + excerpt.slice(from, start));
  return toRow(lead, span(excerpt.slice(start, end), theme.found), span(excerpt.slice(end)));
}

function showAround(hit: Hit): void {
  const when = hit.at ? `, ${new Date(hit.at).toLocaleString()}` : '';
  openSheet(
    `${hit.agent_name}: ${placeOf(hit)}${when}`,
    (width, theme) =>
      documentOf([
        ...hit.before.flatMap((line) => paragraph(line, width)),
        ...wrap(markedExcerpt(hit, theme), width, {atWords: true}),
        ...hit.after.flatMap((line) => paragraph(line, width)),
      ]),
    SHEET_WIDTH,
  );
}

/**
 * The row at which the hit's line starts. Of lines that read the same, it is the latest that has the most of the hit's
 * earlier lines before it. The tab holds only the end of a long log, so there may be none.
 */
function rowOf({excerpt, before}: Hit, document: Document): number | undefined {
  const lines: {row: number; text: string}[] = [];
  for (let row = 0, last = 0; row < document.length; row = ++last) {
    while (document.wraps?.(last)) last += 1;
    lines.push({row, text: squeezed(textBetween(document, row, last))});
  }

  const wanted = [...before, excerpt].map((text) => squeezed(text.replace(/^…|…$/g, ''))).reverse();
  let best: {row: number; agreeing: number} | undefined;
  lines.forEach(({row}, index) => {
    const differs = wanted.findIndex((text, back) => !lines[index - back]?.text.includes(text));
    const agreeing = differs < 0 ? wanted.length : differs;
    if (agreeing >= (best?.agreeing ?? 1)) best = {row, agreeing};
  });
  return best?.row;
}

function squeezed(text: string): string {
  return text.replace(/\s+/g, '');
}

import {lastMatch, oneLine, type Capture} from './capture.ts';
import type {TranscriptLayout} from './layout.ts';
import {styledRuns} from './styles.ts';

export interface TranscriptEnd {
  status: string;
  notice: string;
  lastBlock: string;
}

interface Block {
  start: number;
  text: string;
}

/** Reads the last blocks above the input box, whose top edge is the line `boxTop`. Older ones say nothing of now. */
export function readTranscriptEnd(capture: Capture, boxTop: number, layout: TranscriptLayout): TranscriptEnd {
  const {lines} = capture;
  const last = blockBefore(lines, boxTop, layout);
  const notice = last && noticeIn(last, capture, layout);
  return {status: statusAt(lines, last, boxTop, layout), notice: notice ?? '', lastBlock: last?.text ?? ''};
}

function statusAt(lines: readonly string[], last: Block | undefined, boxTop: number, layout: TranscriptLayout): string {
  if (!layout.status) return oneLine((lines[boxTop] ?? '').replaceAll('─', ''));
  let block = last;
  while (block && layout.queued?.test(block.text)) block = blockBefore(lines, block.start, layout);
  return block && layout.status.test(block.text) ? oneLine(block.text) : '';
}

function noticeIn(block: Block, {coloured}: Capture, layout: TranscriptLayout): string | undefined {
  const report = layout.notice.exec(block.text)?.slice(1).find(Boolean);
  if (!report) return undefined;
  if (layout.noticeIsRed && coloured) {
    const first = styledRuns(coloured, block.start, block.start + 1).find(({text}) => text.trim() !== '');
    if (first?.colour !== 'red') return undefined;
  }
  return oneLine(report);
}

function blockBefore(lines: readonly string[], before: number, layout: TranscriptLayout): Block | undefined {
  const end = lastMatch(lines, /\S/, before) + 1;
  if (end === 0) return undefined;
  const start = layout.blockStart ? lastMatch(lines, layout.blockStart, end) : lastMatch(lines, /^$/, end) + 1;
  const block = {start: Math.max(0, start), text: lines.slice(Math.max(0, start), end).join('\n')};
  return layout.aside?.test(block.text) ? blockBefore(lines, block.start, layout) : block;
}

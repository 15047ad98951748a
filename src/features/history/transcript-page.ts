import type {RecordingPage} from '../../../daemon-client/records/history.ts';
import {count} from '../../../daemon-client/text.ts';
import {transcriptEntries, transcriptSize, type TranscriptEntry} from '../../platform/transcripts/index.ts';
import type {RunRow} from '../agents/rows.ts';
import type {Scrub} from './scrub.ts';

const MOST_BYTES = 4 * 1024 * 1024;
/** It fits the player in a terminal of 80x24. */
const SIZE = {columns: 80, rows: 21};
const TOOL_LINES = 6;

const LOOKS: Record<TranscriptEntry['role'] | 'call', {mark: string; sgr: string; most: number}> = {
  user: {mark: '❯ ', sgr: '1', most: Infinity},
  assistant: {mark: '', sgr: '0', most: Infinity},
  call: {mark: '● ', sgr: '36', most: TOOL_LINES},
  tool: {mark: '', sgr: '2', most: TOOL_LINES},
  note: {mark: '', sgr: '2;3', most: TOOL_LINES},
};

/** The entries of these runs as a terminal would print them, each at its time. */
export async function transcriptPage(
  path: string | null,
  runs: readonly RunRow[],
  scrub: Scrub,
): Promise<RecordingPage> {
  const frames: RecordingPage['frames'] = [];
  const [first, last] = [runs[0], runs.at(-1)];
  if (!path || !first || !last) return {source: 'transcript', frames, lacks_start: false, next: null};

  let at = first.requested_at;
  for await (const entry of transcriptEntries(path, {maxBytes: MOST_BYTES})) {
    at = entry.at ?? at;
    if (at < first.requested_at || (last.ended_at && at > last.ended_at)) continue;
    const calls = entry.toolCalls.map(({name, input}) => block('call', scrub(`${name} ${input}`)));
    const data = Buffer.from([block(entry.role, scrub(entry.text)), ...calls].join('')).toString('base64');
    // The conversation goes on from one run to the next, so it is played as one.
    frames.push({at: Date.parse(at), run: first.number, ...SIZE, data});
  }
  return {source: 'transcript', frames, lacks_start: transcriptSize(path) > MOST_BYTES, next: null};
}

function block(kind: keyof typeof LOOKS, text: string): string {
  if (!text.trim()) return '';
  const {mark, sgr, most} = LOOKS[kind];
  const lines = text.trim().split('\n');
  const rest = lines.length > most ? [`… ${count(lines.length - most, 'more line')}`] : [];
  return `\x1b[${sgr}m${mark}${[...lines.slice(0, most), ...rest].join('\r\n')}\x1b[0m\r\n\r\n`;
}

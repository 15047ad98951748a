import {setImmediate as letOthersRun} from 'node:timers/promises';
import {parseJson} from '../files/parse-json.ts';
import {readFrom} from '../files/read-file.ts';
import {readLines} from '../usage/lines.ts';
import {claudeLines} from './claude.ts';
import {codexLines} from './codex.ts';
import {type LineReader, type TranscriptEntry} from './entry.ts';
import {geminiLines} from './gemini.ts';
import {piLines} from './pi.ts';

export type {TranscriptEntry} from './entry.ts';

const USUAL_BYTES = 4 * 1024 * 1024;

export interface TranscriptRange {
  /** Only so much of the file's end is read. */
  maxBytes?: number;
  /** Takes the file to end here, as it did when it had this size. */
  endAt?: number;
  /** A line in which this finds nothing is not even parsed. */
  clue?: RegExp | undefined;
}

/**
 * The last entries of a transcript of Claude Code, Codex, pi or Gemini CLI, oldest first. What is missing or not a
 * regular file has none. A line that is torn, unknown or longer than a MiB is passed over.
 */
export async function readTranscript(path: string, range: TranscriptRange = {}): Promise<TranscriptEntry[]> {
  const entries: TranscriptEntry[] = [];
  for await (const each of transcriptEntries(path, range)) entries.push(each);
  return entries;
}

/** As `readTranscript`, with one MiB in memory at a time. Other work runs in between. */
export async function* transcriptEntries(path: string, range: TranscriptRange = {}): AsyncGenerator<TranscriptEntry> {
  const {maxBytes = USUAL_BYTES, endAt = Infinity, clue} = range;
  const end = Math.min(transcriptSize(path), endAt);
  const read = lineReader();

  // Reading begins a byte early, as if in a line to pass over, so that a line which starts just at the limit is kept.
  let position = {offset: Math.max(0, end - maxBytes - 1), isInGiantLine: end > maxBytes};
  while (position.offset < end) {
    const found = readLines(path, position);
    if (!found || found.next.offset === position.offset) return;
    for (const line of found.lines) {
      if (line.end <= end && (clue?.test(line.text) ?? true)) yield* read(line.text);
    }
    position = found.next;
    await letOthersRun();
  }
}

export function transcriptSize(path: string): number {
  return readFrom(path, 0, 0)?.size ?? 0;
}

/** An entry's text, and then its tool calls. */
export function entryText({text, toolCalls}: TranscriptEntry): string {
  return [text, ...toolCalls.map(({name, input}) => `${name}(${input})`)].filter(Boolean).join('\n');
}

/** Reads the lines of one transcript, in order. One that is torn or unknown has no entries. */
export function lineReader(): (line: string) => TranscriptEntry[] {
  const read = anyCliLines();
  return (line) => read(parseJson(line.trim()));
}

/** No two CLIs write lines of the same shape, so a file need not say whose it is. */
function anyCliLines(): LineReader {
  const gemini = geminiLines();
  const claudeOrGemini: LineReader = (line) => [...claudeLines(line), ...gemini(line)];
  const byType = new Map<unknown, LineReader>([
    ['user', claudeOrGemini],
    ['assistant', claudeLines],
    ['gemini', gemini],
    ['response_item', codexLines],
    ['compacted', codexLines],
    ...['message', 'custom_message', 'compaction', 'branch_summary'].map((type) => [type, piLines] as const),
  ]);
  return (line) => byType.get((line as {type?: unknown} | null | undefined)?.type)?.(line) ?? [];
}

import {StringDecoder} from 'node:string_decoder';
import type {DaemonClient} from '../client.ts';
import {Refusal} from '../errors.ts';
import type {RecordingPage} from '../records/history.ts';
import {DrawingFilter} from './drawing-filter.ts';

export const RESET = '\x1bc';
const LARGEST_SIDE = 1000;

export interface Frame {
  /** In milliseconds since 1970. It never goes back, whatever the clock did. */
  at: number;
  run: number;
  columns: number;
  rows: number;
  /** Only text, and sequences that draw. A later run starts with a reset. */
  text: string;
}

export interface Recording {
  source: RecordingPage['source'];
  lacksStart: boolean;
  frames: readonly [Frame, ...Frame[]];
}

/** All that has been recorded up to now. */
export async function loadRecording(client: DaemonClient, agent: string, run?: number): Promise<Recording> {
  const decode = frameDecoder();
  let page = await client.call('agent.recording', {agent, run});
  const {source, lacks_start: lacksStart} = page;
  const pages = [page.frames.map(decode)];
  while (page.next) {
    page = await client.call('agent.recording', {agent, run, after: page.next});
    pages.push(page.frames.map(decode));
  }

  const [first, ...rest] = pages.flat();
  if (first) return {source, lacksStart, frames: [first, ...rest]};
  throw new Refusal('recording_not_found', 'The recording is damaged', {
    guidance: `\`caco agent logs ${agent}\` shows what the agent printed.`,
  });
}

/** A character or a sequence may be split between frames, but not between runs. */
function frameDecoder(): (frame: RecordingPage['frames'][number]) => Frame {
  let [utf8, filter] = [new StringDecoder(), new DrawingFilter()];
  let previous: Frame | undefined;
  const side = (cells: number) => Math.max(2, Math.min(cells, LARGEST_SIDE));

  return ({at, run, columns, rows, data}) => {
    const isNewRun = previous !== undefined && previous.run !== run;
    if (isNewRun) [utf8, filter] = [new StringDecoder(), new DrawingFilter()];
    const text = (isNewRun ? RESET : '') + filter.take(utf8.write(Buffer.from(data, 'base64')));
    return (previous = {at: Math.max(at, previous?.at ?? 0), run, columns: side(columns), rows: side(rows), text});
  };
}

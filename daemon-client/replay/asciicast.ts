import type {Frame, Recording} from './recording.ts';

interface Details {
  title: string;
  /** A player shortens longer pauses to this. With 0 it keeps them. */
  idleSecs: number;
}

export function secondsOf({frames}: Recording, frame = frames.at(-1) ?? frames[0]): number {
  return (frame.at - frames[0].at) / 1000;
}

/** The lines of an asciicast v2 file, as values: the header, and then each event, at its true time. */
export function asciicast(recording: Recording, {title, idleSecs}: Details): unknown[] {
  const {frames} = recording;
  const header = {
    version: 2,
    width: frames[0].columns,
    height: frames[0].rows,
    timestamp: Math.floor(frames[0].at / 1000),
    duration: secondsOf(recording),
    ...(idleSecs > 0 && {idle_time_limit: idleSecs}),
    title,
    env: {TERM: 'tmux-256color'},
  };
  const events = frames.flatMap((frame, index) => {
    const previous = frames[index - 1] ?? frame;
    const time = secondsOf(recording, frame);
    return [
      ...(frame.run === previous.run ? [] : [[time, 'm', `run ${frame.run}`]]),
      ...(sizeOf(frame) === sizeOf(previous) ? [] : [[time, 'r', sizeOf(frame)]]),
      ...(frame.text ? [[time, 'o', frame.text]] : []),
    ];
  });
  return [header, ...events];
}

function sizeOf({columns, rows}: Frame): string {
  return `${columns}x${rows}`;
}

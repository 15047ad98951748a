import type {Frame} from '../../daemon-client/replay/recording.ts';

/** When each frame is played, in milliseconds from the first. No pause is longer than `longestPauseMs`. */
export function timelineOf(frames: readonly Frame[], longestPauseMs: number): number[] {
  let time = 0;
  return frames.map(({at}, index) => (time += Math.min(at - (frames[index - 1]?.at ?? at), longestPauseMs)));
}

/** The last frame that has been played by this time. */
export function frameAt(timeline: readonly number[], time: number): number {
  let [low, high] = [0, timeline.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((timeline[middle] ?? Infinity) <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

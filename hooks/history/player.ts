import type {Frame, Recording} from '../../daemon-client/replay/recording.ts';
import type {Row} from '../screen/cells.ts';
import {Projector} from './projector.ts';
import {frameAt, timelineOf} from './timeline.ts';

const TICK_MS = 33;
const USUAL_IDLE_SECS = 2;
const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64];

export interface Showing {
  name: string;
  recording: Recording;
  speed?: number;
  /** Longer pauses are shortened to this. With 0 they are kept. */
  idleSecs?: number;
}

/** Plays a recording. Its times are in milliseconds on the timeline, from which idle time may have been taken. */
export class Player {
  readonly name: string;
  readonly recording: Recording;
  speed: number;
  skipsIdle: boolean;
  time = 0;
  readonly #idleMs: number;
  readonly #onChange: () => void;
  readonly #projector: Projector;
  #timeline: number[];
  #timer: NodeJS.Timeout | undefined;

  constructor({name, recording, speed = 1, idleSecs = USUAL_IDLE_SECS}: Showing, onChange: () => void) {
    this.name = name;
    this.recording = recording;
    this.speed = speed;
    this.skipsIdle = idleSecs > 0;
    this.#idleMs = 1000 * (idleSecs || USUAL_IDLE_SECS);
    this.#onChange = onChange;
    this.#projector = new Projector(recording.frames, onChange);
    this.#timeline = this.#layOut();
  }

  get length(): number {
    return this.#timeline.at(-1) ?? 0;
  }

  get status(): 'playing' | 'paused' | 'ended' {
    if (this.#timer) return 'playing';
    return this.time < this.length ? 'paused' : 'ended';
  }

  get frame(): Frame {
    return this.recording.frames[this.#index] ?? this.recording.frames[0];
  }

  get rows(): readonly Row[] {
    return this.#projector.rows;
  }

  /** From the end, it starts again. */
  play(): void {
    this.pause();
    let last = performance.now();
    this.#timer = setInterval(() => {
      const passed = performance.now() - last;
      last += passed;
      // The clock waits for the screen, which would otherwise never be shown while it chases a flood.
      if (!this.#projector.isBehind) this.seek(this.time + passed * this.speed);
    }, TICK_MS).unref();
    this.seek(this.time < this.length ? this.time : 0);
  }

  pause(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#onChange();
  }

  seek(time: number): void {
    this.time = Math.max(0, Math.min(time, this.length));
    if (this.time === this.length) this.pause();
    this.#projector.show(this.#index);
    this.#onChange();
  }

  step(direction: 1 | -1): void {
    this.pause();
    const before = frameAt(this.#timeline, (this.#timeline[this.#index] ?? 0) - 1);
    this.seek(this.#timeline[direction > 0 ? this.#index + 1 : before] ?? this.length);
  }

  changeSpeed(direction: 1 | -1): void {
    const next = direction > 0 ? SPEEDS.find((one) => one > this.speed) : SPEEDS.findLast((one) => one < this.speed);
    this.speed = next ?? this.speed;
    this.#onChange();
  }

  /** It stays at the same frame. */
  toggleIdle(): void {
    const index = this.#index;
    this.skipsIdle = !this.skipsIdle;
    this.#timeline = this.#layOut();
    this.seek(this.#timeline[index] ?? 0);
  }

  close(): void {
    this.pause();
    this.#projector.close();
  }

  get #index(): number {
    return frameAt(this.#timeline, this.time);
  }

  #layOut(): number[] {
    return timelineOf(this.recording.frames, this.skipsIdle ? this.#idleMs : Infinity);
  }
}

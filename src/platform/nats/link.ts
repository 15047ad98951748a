import {Duplex} from 'node:stream';

/** Far below the 1 MiB that a broker takes by default, so that a key never waits long behind a large transfer. */
const FRAME_BYTES = 64 * 1024;
/** How much may be on its way, or unread, before the writer is made to wait. */
export const WINDOW_BYTES = 512 * 1024;

export const FRAME = {data: 1, credit: 2, end: 3, reset: 4} as const;
export type FrameKind = (typeof FRAME)[keyof typeof FRAME];

export interface Frame {
  kind: FrameKind;
  /** Counts the frames of one direction, so that a lost one is noticed. */
  number: number;
  payload: Buffer;
}

/** A two-way stream of bytes over messages, with flow control. It breaks rather than skip anything. */
export class Link extends Duplex {
  readonly #send: (frame: Frame) => void;
  #sent = 0;
  #received = 0;
  #credit = WINDOW_BYTES;
  /** Bytes that were taken in, and that the other end has no credit for yet. */
  #owed = 0;
  #writing: {rest: Buffer; done: () => void} | undefined;
  #hasSentEnd = false;
  #hasHeardEnd = false;
  #wasReset = false;

  constructor(send: (frame: Frame) => void) {
    super();
    this.#send = send;
    // A link may break while nobody reads it. Its user learns that from `close`.
    this.on('error', () => undefined);
  }

  receive({kind, number, payload}: Frame): void {
    if (number !== ++this.#received) return void this.destroy(new Error('a message was lost on its way'));
    if (kind === FRAME.data) {
      this.#owed += payload.length;
      if (this.push(payload)) this.#grant();
    } else if (kind === FRAME.credit) {
      this.#credit += payload.readUInt32BE();
      this.#flush();
    } else if (kind === FRAME.end) {
      this.#hasHeardEnd = true;
      this.push(null);
    } else this.#takeReset();
  }

  override _read(): void {
    this.#grant();
  }

  override _write(chunk: Buffer, _encoding: BufferEncoding, done: () => void): void {
    if (this.#wasReset) return done();
    this.#writing = {rest: chunk, done};
    this.#flush();
  }

  override _final(done: () => void): void {
    this.#hasSentEnd = true;
    this.#post(FRAME.end);
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    if (!(this.#hasSentEnd && this.#hasHeardEnd)) this.#post(FRAME.reset);
    done(error);
  }

  /** If the other end had finished writing, all that it wrote is still read. */
  #takeReset(): void {
    this.#wasReset = true;
    if (!this.#hasHeardEnd) this.destroy(new Error('the other node closed the link'));
    else if (this.readableEnded) this.destroy();
    else this.once('end', () => this.destroy());
  }

  #flush(): void {
    const writing = this.#writing;
    if (!writing) return;
    while (writing.rest.length > 0 && this.#credit > 0) {
      const payload = writing.rest.subarray(0, Math.min(FRAME_BYTES, this.#credit));
      writing.rest = writing.rest.subarray(payload.length);
      this.#credit -= payload.length;
      this.#post(FRAME.data, payload);
    }
    if (writing.rest.length > 0) return;
    this.#writing = undefined;
    writing.done();
  }

  /** Credit goes back in large pieces, so that a key costs one message. */
  #grant(): void {
    if (this.#owed < WINDOW_BYTES / 4) return;
    const payload = Buffer.alloc(4);
    payload.writeUInt32BE(this.#owed);
    this.#owed = 0;
    this.#post(FRAME.credit, payload);
  }

  #post(kind: FrameKind, payload: Buffer = Buffer.alloc(0)): void {
    if (!this.#wasReset) this.#send({kind, number: ++this.#sent, payload});
  }
}

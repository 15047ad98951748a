import {randomBytes} from 'node:crypto';
import type {Broker, Letter} from './broker.ts';
import {FRAME, Link, type Frame, type FrameKind} from './link.ts';

const OPEN_MS = 4000;
const ID_BYTES = 8;
const HEADER_BYTES = ID_BYTES + 5;
const OPEN = 0;

/** Takes a link that another has opened. */
export type Accept = (link: Link, purpose: unknown) => void;

/** The links of one connection. Each connection has an address of its own, so nothing sent to an earlier one arrives. */
export class Switchboard {
  readonly address = randomBytes(ID_BYTES).toString('hex');
  readonly #broker: Broker;
  readonly #accept: Accept;
  readonly #links = new Map<string, {link: Link; peer: string}>();

  constructor(broker: Broker, accept: Accept) {
    this.#broker = broker;
    this.#accept = accept;
    broker.subscribe(subjectOf(this.address), (letter) => this.#take(letter));
  }

  /** If this fails, nothing that is written to the link can have arrived. */
  async open(peer: string, purpose: object): Promise<Link> {
    const id = randomBytes(ID_BYTES);
    const link = this.#add(id, peer);
    const payload = Buffer.from(JSON.stringify({from: this.address, purpose}));
    try {
      await this.#broker.request(subjectOf(peer), encode(id, OPEN, 0, payload), OPEN_MS);
    } catch (error) {
      link.destroy();
      throw error;
    }
    if (link.destroyed) throw link.errored ?? new Error('the link was closed');
    return link;
  }

  /** Breaks the links with one address, or all. */
  cut(why: string, address?: string): void {
    for (const {link, peer} of this.#links.values()) if ((address ?? peer) === peer) link.destroy(new Error(why));
  }

  #add(id: Buffer, peer: string): Link {
    const key = id.toString('hex');
    const send = ({kind, number, payload}: Frame) =>
      this.#broker.publish(subjectOf(peer), encode(id, kind, number, payload));
    const link = new Link(send).once('close', () => this.#links.delete(key));
    this.#links.set(key, {link, peer});
    return link;
  }

  #take({data, respond}: Letter): void {
    if (data.length < HEADER_BYTES) return;
    const bytes = Buffer.from(data);
    const [id, kind, payload] = [bytes.subarray(0, ID_BYTES), bytes.readUInt8(ID_BYTES), bytes.subarray(HEADER_BYTES)];
    if (kind === OPEN) {
      const {from, purpose} = JSON.parse(payload.toString()) as {from: string; purpose: unknown};
      respond(Buffer.alloc(0));
      this.#accept(this.#add(id, from), purpose);
    } else if (kind <= FRAME.reset) {
      const number = bytes.readUInt32BE(ID_BYTES + 1);
      this.#links.get(id.toString('hex'))?.link.receive({kind: kind as FrameKind, number, payload});
    }
  }
}

function subjectOf(address: string): string {
  return `caco.link.${address}`;
}

function encode(id: Buffer, kind: number, number: number, payload: Buffer): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  id.copy(header);
  header.writeUInt8(kind, ID_BYTES);
  header.writeUInt32BE(number, ID_BYTES + 1);
  return Buffer.concat([header, payload]);
}

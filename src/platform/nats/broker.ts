export interface BrokerAddress {
  url: string;
  token?: string | undefined;
  /** The certificate to trust, as PEM. With one, a broker that offers no TLS is refused. */
  ca?: string | undefined;
  /** The text of a NATS `.creds` file. */
  credentials?: string | undefined;
}

export interface Letter {
  data: Uint8Array;
  respond: (data: Uint8Array) => void;
}

/** A place in the journal. A broker that has lost its store begins another epoch. */
export interface Bookmark {
  epoch: string;
  seq: number;
}

/** One connection to NATS. It never reconnects, so all that it carries arrives in order or not at all. */
export interface Broker {
  readonly version: string;
  /** Resolves to why it closed. */
  readonly closed: Promise<string>;
  publish(subject: string, data: Uint8Array): void;
  /** Fails at once if nobody listens. */
  request(subject: string, data: Uint8Array, timeoutMs: number): Promise<Uint8Array>;
  subscribe(subject: string, take: (letter: Letter) => void): void;
  /** Resolves once JetStream has stored the entry. */
  appendToJournal(data: Uint8Array): Promise<void>;
  /** Reads on from the bookmark, and resolves to a function that stops it. */
  followJournal(after: Bookmark | undefined, take: (data: Uint8Array, at: Bookmark) => void): Promise<() => void>;
  close(): Promise<void>;
}

export async function connectBroker(address: BrokerAddress): Promise<Broker> {
  const {entry: connect} = await import('./main.ts');
  return connect(address);
}

export function isLoopback(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

import type {Logger} from 'pino';
import type {DaemonOperationName, Output, ParsedInput} from '../../daemon-client/catalog/index.ts';
import type {Snapshot} from '../../daemon-client/records/fleet.ts';
import type {LiveConfig} from '../platform/config/config-file.ts';
import type {Feed} from '../platform/store/feed.ts';
import type {Store} from '../platform/store/store.ts';

/** An agent of another node has a `visitor`, and no row here. */
export type Caller =
  {kind: 'operator'} | {kind: 'agent'; id: string; project: string; visitor?: {name: string; fullId: string}};

export interface Call {
  caller: Caller;
  requestId: string | undefined;
  /** Aborted when the caller hangs up. An order goes on all the same, and only a question may be dropped. */
  hungUp: AbortSignal;
}

export type Handlers = {
  [Name in DaemonOperationName]?: (input: ParsedInput<Name>, call: Call) => Output<Name> | Promise<Output<Name>>;
};

/** What the daemon opens before any feature, and hands to each. */
export interface Foundation {
  stateFolder: string;
  store: Store;
  feed: Feed;
  config: LiveConfig;
  log: Logger;
  /** Tells watching clients of a committed change. */
  publish: (change: Partial<Snapshot>) => void;
}

export interface Feature {
  handlers: Handlers;
  /** Its part of what a client sees first. */
  snapshot(): Partial<Snapshot>;
  /** Finishes what an earlier daemon had begun, and starts the background work. */
  start?(): Promise<void>;
}

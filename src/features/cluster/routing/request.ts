import type {DaemonOperationName} from '../../../../daemon-client/catalog/index.ts';
import type {Call} from '../../feature.ts';

/** What routing reads of an operation's input. */
export interface Addressed {
  agent?: string;
  project?: string;
  cwd?: string;
  node?: string;
  [key: string]: unknown;
}

export interface Request {
  name: DaemonOperationName;
  input: Addressed;
  call: Call;
  /** The node that the caller has named, as in `caco @NODE`. */
  target: string | undefined;
  /** How many nodes have passed it on. */
  hops: number;
  /** Carries it out on this node, if the caller may. */
  here: (input?: object) => Promise<unknown>;
}

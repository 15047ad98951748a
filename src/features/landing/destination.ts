import type {LandingMode, PullRequest, RejectionCause} from '../../../daemon-client/records/landing.ts';
import type {IntegrationSettings} from '../../platform/config/landing-schema.ts';
import type {AgentRow} from '../agents/rows.ts';
import type {CheckoutRow} from '../checkouts/checkout-row.ts';

/** Whose work is to be published, and how. */
export interface Delivery {
  agent: AgentRow;
  checkout: CheckoutRow;
  mode: LandingMode;
  settings: IntegrationSettings;
}

/** A commit in the canonical repository that has passed its checks. */
export interface Candidate {
  commit: string;
  /** Its one parent, which `tip` gave. */
  onto: string;
  /** The files under `.cacophony/agent/` that were taken out of it, and are on the state branch. */
  summaries: readonly string[];
}

/** A `caveat` says why a pull request will not merge by itself. */
export type Published =
  | {kind: 'landed'}
  | {kind: 'target_moved'}
  | {kind: 'pull_request'; pullRequest: PullRequest; caveat?: string | undefined};

/** Where checked work goes: the target branch itself, or a pull request against it. */
export interface Destination {
  /** The branch that the work is squashed onto, as people know it. */
  name: string;
  /** The repository that takes the pushes, and so the state branch. */
  remote: string;
  /** Fetches the branch that the work is squashed onto into the canonical repository, and resolves to its commit. */
  tip(): Promise<string>;
  /** A daemon that was killed calls this again with the same candidate, which must have one effect in all. */
  publish(candidate: Candidate): Promise<Published>;
}

/** Why work cannot land as it is. The message is the landing's reason. */
export class Rejection extends Error {
  override readonly name = 'Rejection';
  override readonly cause: RejectionCause;
  readonly files: readonly string[];

  constructor(cause: RejectionCause, reason: string, files: readonly string[] = []) {
    super(reason);
    this.cause = cause;
    this.files = files;
  }
}

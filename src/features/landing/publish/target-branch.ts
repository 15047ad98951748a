import {messageOf} from '../../../../daemon-client/errors.ts';
import {isAncestor} from '../../checkouts/canonical.ts';
import {Rejection, type Destination} from '../destination.ts';
import type {Line, TargetWatch} from '../target-watch.ts';
import {moveBranch} from './move-branch.ts';

/** The destination of the mode `direct`. */
export function targetBranch(targets: TargetWatch, line: Line): Destination {
  const {canonical, remote, target} = line;
  return {
    name: target,
    remote,
    tip: () => targets.fetch(line),

    async publish({commit, onto}) {
      // A push can fail and have arrived, or succeed and be undone, so only a fresh fetch is believed.
      const failure = await moveBranch(canonical, remote, {branch: target, from: onto, to: commit}).catch(
        (error: unknown) => error,
      );
      const now = await targets.fetch(line).catch((error: unknown) => {
        throw new Rejection(
          'publish_failed',
          `${target} could not be read, so it may have landed; a retry finds out: ${messageOf(error)}`,
        );
      });
      if (await isAncestor(canonical, commit, now)) return {kind: 'landed'};
      if (now !== onto) return {kind: 'target_moved'};

      if (failure instanceof Rejection) throw failure;
      throw new Rejection(
        'publish_failed',
        failure ? messageOf(failure) : `the remote took the commit, but ${target} lacks it`,
      );
    },
  };
}

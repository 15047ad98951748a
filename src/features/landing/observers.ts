import {hasEnded} from '../../../daemon-client/states.ts';
import {isObserver} from '../checkouts/git-folders.ts';
import {followTarget} from '../checkouts/shared-tree.ts';
import type {Below} from './below.ts';
import {lineKey, type Line, type TargetWatch} from './target-watch.ts';

const OBSERVES = "checkout_id IN (SELECT id FROM checkouts WHERE type = 'read_only_symlink')";

/** Keeps the tree that live observers share at their target's commit. */
export function followForObservers(
  {agents, checkouts, log}: Pick<Below, 'agents' | 'checkouts' | 'log'>,
  targets: TargetWatch,
): void {
  let lines: Line[] | undefined;
  const observed = () =>
    (lines ??= agents
      .where(OBSERVES)
      .filter(({state}) => !hasEnded(state))
      .map(({checkout_id: id}) => checkouts.get(id)));
  const follow = (line: Line) =>
    followTarget(line).catch((err: unknown) => log.warn({err}, 'the tree that observers share could not be moved'));

  agents.on('changed', (id) => {
    const {checkout_id: checkoutId, state} = agents.get(id);
    const checkout = checkouts.get(checkoutId);
    if (!isObserver(checkout)) return;
    lines = undefined;
    // The target may have moved while it was stopped.
    if (state === 'starting' && checkout.last_checkpoint) void follow(checkout);
  });
  targets.interests.push(observed);
  targets.on('fetched', (line) => {
    if (observed().some((other) => lineKey(other) === lineKey(line))) void follow(line);
  });
}

import type {ParsedInput} from '../../../daemon-client/catalog/index.ts';
import type {Succession} from '../../../daemon-client/records/decision-point.ts';
import {awaitStart} from '../agents/await-start.ts';
import type {AgentsFeature} from '../agents/index.ts';
import {checkStart} from '../agents/order-handlers.ts';
import type {CheckoutsFeature} from '../checkouts/index.ts';
import type {Call, Feature, Foundation} from '../feature.ts';
import {shareLanding} from '../landing/queue/shared-landings.ts';
import {DecisionPoints} from './decision-points.ts';
import {Handoffs} from './handoffs.ts';
import {CAPTURE, refuseIfObserver} from './points.ts';
import {Successors, type Outcome} from './successors.ts';

const MOST_PATCH_BYTES = 2 * 1024 * 1024;
const LANDED_IN_FAMILY = `checkout_id IN (SELECT id FROM checkouts WHERE pruned_at IS NULL AND landed != '[]'
  AND (parent_id IS NOT NULL OR id IN (SELECT parent_id FROM checkouts)))`;

export interface LineageFeature extends Feature {
  points: DecisionPoints;
  successors: Successors;
}

/** Decision points, and the successors that start from them. */
export function lineageFeature(
  foundation: Foundation,
  ofCheckouts: CheckoutsFeature,
  ofAgents: AgentsFeature,
): LineageFeature {
  const below = {...foundation, ...ofCheckouts, ...ofAgents};
  const {agents, checkouts, directory} = below;
  const points = new DecisionPoints(below);
  const successors = new Successors({...below, points});
  const handoffs = new Handoffs({...below, points, successors});

  async function succeed(
    input: ParsedInput<'agent.wip-handoff'>,
    {caller, requestId}: Call,
    make: (id: string) => Promise<Outcome>,
  ): Promise<Succession> {
    const waits = checkStart(input, below);
    const {successorId, ...outcome} =
      successors.earlierOutcome(requestId) ?? (await make(await directory.find(input, caller)));
    if (!successorId) return {...outcome, successor: null};

    if (waits) await awaitStart(agents, successorId, directory.describe);
    return {...outcome, successor: directory.describe(successorId)};
  }

  /** An earlier daemon may have died just after a landing. */
  async function shareMissedLandings(): Promise<void> {
    for (const {checkout_id: id} of agents.where(LANDED_IN_FAMILY)) await shareLanding(agents, checkouts, id);
  }

  return {
    points,
    successors,
    start() {
      shareMissedLandings().catch((err: unknown) => foundation.log.warn({err}, 'a landing could not be shared'));
      handoffs.recover().catch((err: unknown) => foundation.log.warn({err}, 'a handoff could not be finished'));
      return Promise.resolve();
    },
    snapshot: () => ({}),
    handlers: {
      async 'decision-point.list'({decision_point_id: only, limit, summary_only: isBrief, ...selector}, {caller}) {
        const agent = agents.get(await directory.find(selector, caller));
        await checkouts.refresh(agent.checkout_id);
        const chosen = only === undefined ? (await points.of(agent)).slice(-limit) : [await points.find(agent, only)];
        return points.describe(agent, chosen, {excerpts: !isBrief});
      },

      async 'decision-point.diff'({decision_point_id: id, skip_huge: skipHuge, ...selector}, {caller}) {
        const agent = agents.get(await directory.find(selector, caller));
        const patch = {maxBytes: MOST_PATCH_BYTES, binary: false};
        return points.diff(agent, await points.find(agent, id), {patch, skipHuge});
      },

      async 'decision-point.capture'({note, ...selector}, {caller}) {
        const agent = agents.get(await directory.find(selector, caller));
        refuseIfObserver(checkouts.get(agent.checkout_id));
        return points.describeOne(agent, await points.capture(agent, CAPTURE, note));
      },

      'decision-point.rewind': (input, call) =>
        succeed(input, call, (id) => successors.rewind(id, input.decision_point_id, {...input, ...call})),

      'agent.wip-handoff': (input, call) => succeed(input, call, (id) => handoffs.handOff(id, {...input, ...call})),
    },
  };
}

import {Refusal} from '../../../../daemon-client/errors.ts';
import {failpoint} from '../../../platform/process/failpoint.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {Directory} from '../../agents/directory.ts';
import type {Call, Handlers} from '../../feature.ts';
import type {Mailbox} from '../../messages/mailbox.ts';
import {isBeyondReach} from '../../messages/readiness.ts';
import {queueIn} from '../rulebook.ts';
import {refuseOtherProject, type Place} from '../scope.ts';
import {actorFor, actorOf, holds, refuseForce} from './actor.ts';
import {briefing} from './briefing.ts';
import type {BeadParts} from './index.ts';
import {marker} from './markers.ts';
import type {BeadRow} from './rows.ts';

type Order = Place & {bead: string; as?: string | undefined; fence?: number | undefined; force?: boolean | undefined};

interface Needs extends BeadParts {
  agents: AgentTable;
  directory: Directory;
  mailbox: Mailbox;
}

export function beadHandlers(needs: Needs): Handlers {
  const {agents, directory, mailbox, scope, rulebook, beads, records, listing, editor, claims, moves, notes} = needs;

  /** What every change to one bead begins with. */
  async function begin(order: Order, call: Call) {
    const {key, project} = await scope.bead(order, call.caller);
    refuseOtherProject(call.caller, project);
    await rulebook.read(project);
    const actor = actorOf(agents, call, order);
    refuseForce(actor, order.force);
    return {key, actor};
  }

  /** Refuses a filter that names no queue, which would otherwise look like an empty one. */
  async function projectToList(input: Place & {queue?: string | undefined}, {caller}: Call) {
    const project = await scope.project(input, caller);
    const {queue} = input;
    const rules = await rulebook.known(project);
    const isKnown = queue === undefined || rules.queues.has(queue) || listing.list(project, {queue, limit: 1})[0];
    if (!isKnown) queueIn(await rulebook.read(project), queue);
    return project;
  }

  const claimed = (bead: BeadRow) => ({...records.whole(bead), marker: marker('CLAIMED', `${bead.id}: ${bead.title}`)});
  const moved = ({bead, marker}: {bead: BeadRow; marker: string | null}) => ({...records.whole(bead), marker});

  return {
    async 'bd.create'(order, call) {
      const project = await scope.project(order, call.caller);
      refuseOtherProject(call.caller, project);
      return records.whole(editor.create(project, await rulebook.read(project), actorOf(agents, call), order));
    },

    'bd.list': async (input, call) =>
      listing.list(await projectToList(input, call), input).map((bead) => records.whole(bead)),
    'bd.ready': async (input, call) =>
      listing.ready(await projectToList(input, call), input).map((bead) => records.whole(bead)),

    async 'bd.show'(input, {caller}) {
      const {key, project} = await scope.bead(input, caller);
      await rulebook.read(project);
      return records.detail(beads.get(key));
    },

    async 'bd.status'(input, {caller}) {
      const project = await scope.project(input, caller);
      return listing.status(project, await rulebook.read(project));
    },

    async 'bd.board'(input, {caller}) {
      const project = await scope.project(input, caller);
      return listing.board(project, await rulebook.known(project), input);
    },

    async 'bd.update'(order, call) {
      const {key, actor} = await begin(order, call);
      return records.whole(editor.update(key, actor, order));
    },

    async 'bd.claim'({bead: id, ...order}, call) {
      const named = id === undefined ? undefined : await scope.bead({...order, bead: id}, call.caller);
      const project = named?.project ?? (await scope.project(order, call.caller));
      refuseOtherProject(call.caller, project);
      const rules = await rulebook.read(project);
      if (order.queue) queueIn(rules, order.queue);

      const actor = actorOf(agents, call, order);
      refuseForce(actor, order.force);
      const repeated = beads.changedBy(actor);
      if (repeated && holds(actor, repeated)) return claimed(repeated);
      const {key} = named ?? claims.next(project, actor, order.queue);
      const bead = claims.claim(key, actor, {force: order.force});
      failpoint('claim.stored');
      return claimed(bead);
    },

    async 'bd.assign'(order, call) {
      const {key, actor} = await begin(order, call);
      const agent = agents.get(await directory.find({...order, project: beads.get(key).project}, call.caller));
      if (isBeyondReach(agent)) {
        throw new Refusal('agent_invalid_state', `${agent.name} is ${agent.state}`, {
          guidance: `Resume it first, or start another: \`caco agent new --bead ${order.bead}\`.`,
        });
      }
      if (beads.get(key).holder_id === agent.id) return claimed(beads.get(key));
      if (!order.force) claims.refuseUnlessClaimable(beads.get(key), actor, false);
      return beads.together(() => {
        const bead = claims.claim(key, actorFor(agent), {force: true, by: actor});
        const body = `You now hold a bead, and are to work on it next: ${bead.title}\n\n${briefing(records.detail(bead))}`;
        // Any agent may have written the bead, so this must not pass for the operator's words, which a shell is given.
        mailbox.post(agent.id, {kind: 'message', sender: 'the board', body});
        return claimed(bead);
      });
    },

    async 'bd.release'(order, call) {
      const {key, actor} = await begin(order, call);
      return records.whole(beads.changedBy(actor) ?? claims.release(key, actor, `by ${actor.name}`));
    },

    async 'bd.move'(order, call) {
      const {key, actor} = await begin(order, call);
      return moved(await moves.move(key, actor, order));
    },

    async 'bd.close'(order, call) {
      const {key, actor} = await begin(order, call);
      return moved(await moves.close(key, actor, order.reason));
    },

    async 'bd.note'(order, call) {
      const {key, actor} = await begin(order, call);
      const {marker = null} = await notes.add(key, actor, order);
      return {...records.whole(beads.get(key)), marker};
    },
  };
}

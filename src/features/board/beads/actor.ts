import {Refusal} from '../../../../daemon-client/errors.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {Call} from '../../feature.ts';
import type {BeadRow} from './rows.ts';

/** Who does something to a bead. */
export interface Actor {
  /** As the history and `assignee` give it. */
  name: string;
  agent?: AgentRow | undefined;
  /** It is an agent of another node, which holds beads under its full ID. */
  isVisitor?: boolean;
  /** It may act on a bead that another holds. The operator gives that up by using `--as`. */
  isInCharge?: boolean;
  fence?: number | undefined;
  requestId?: string | undefined;
}

export const CACO: Actor = {name: 'caco', isInCharge: true};

export function actorFor(agent: AgentRow): Actor {
  return {name: agent.team_role ?? agent.name, agent};
}

export function actorOf(
  agents: AgentTable,
  {caller, requestId}: Call,
  {as, fence}: {as?: string | undefined; fence?: number | undefined} = {},
): Actor {
  if (caller.kind === 'operator') return {name: as ?? 'operator', isInCharge: as === undefined, fence, requestId};
  const terms = {fence, requestId: requestId && `${caller.id} ${requestId}`};
  if (caller.visitor) return {name: caller.visitor.fullId, isVisitor: true, ...terms};
  const actor = actorFor(agents.get(caller.id));
  return {...actor, name: as ?? actor.name, ...terms};
}

export function holds({agent, name}: Actor, bead: BeadRow): boolean {
  return agent ? bead.holder_id === agent.id : bead.holder_id === null && bead.assignee === name;
}

export function refuseForce({agent, isVisitor}: Actor, force: boolean | undefined): void {
  if (force && (agent ?? isVisitor))
    throw new Refusal('forbidden', 'Only the operator may use --force', {guidance: 'Ask the operator.'});
}

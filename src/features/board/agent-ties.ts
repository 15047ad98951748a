import {hasEnded} from '../../../daemon-client/states.ts';
import {AGENT_SOURCE} from '../messages/choice-handlers.ts';
import type {BeadRow} from './beads/rows.ts';
import type {Board} from './index.ts';

const HELD_UP = ['paused', 'stopped', 'failed', 'retrying'];

type Needs = Pick<Board, 'store' | 'agents' | 'lifecycle' | 'choices' | 'claims' | 'records'>;

/** Ties each bead to its agent: what holds the agent up holds up the bead, and a turn ends when its bead is taken away. */
export function tieBeadsToAgents({store, agents, lifecycle, choices, claims, records}: Needs): void {
  function endTurn(bead: BeadRow, id: string): void {
    const {driver, intent, state} = agents.get(id);
    if (!driver || bead.holder_id !== id || intent || hasEnded(state) || agents.runOf(id).phase === 'ended') return;
    store.afterCommit(() => lifecycle.sleep(id));
  }

  function questionOf({holder_id: id}: BeadRow): string | undefined {
    return id && choices.of(id, AGENT_SOURCE).length > 0 ? 'waits for your answer' : undefined;
  }

  function troubleOf({holder_id: holder, agent_id: workplace}: BeadRow): string | undefined {
    const id = holder ?? workplace;
    if (id === null) return undefined;
    const {state, reason, driver} = agents.get(id);
    return (holder ?? driver) && HELD_UP.includes(state) ? `its agent is ${state}: ${reason}` : undefined;
  }

  claims.oustingSteps.push(endTurn);
  records.waits.push(questionOf);
  records.remarks.push(troubleOf);
}

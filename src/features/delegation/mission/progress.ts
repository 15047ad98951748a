import {Refusal} from '../../../../daemon-client/errors.ts';
import type {MissionStatus} from '../../../../daemon-client/records/mission.ts';
import {oneLine} from '../../../../daemon-client/text.ts';
import {redactSecrets} from '../../../platform/guard/redact.ts';
import type {Call} from '../../feature.ts';
import type {Shared} from '../below.ts';

const MOST_SHOWN = 50;

type Needs = Pick<Shared, 'store' | 'agents' | 'missions'>;

/** An orchestrator's words of progress, which are for the operator alone. */
export class Progress {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  add(id: string, words: string, {caller, requestId = ''}: Call): void {
    const {store, agents, missions} = this.#needs;
    if (requestId && store.get('SELECT 1 FROM mission_notes WHERE agent_id = ? AND request_id = ?', id, requestId))
      return;
    missions.refuseUnlessOn(id);

    const agent = agents.get(id);
    // A command has no turns that Caco can rely on.
    const counts = caller.kind === 'agent' && agent.type !== 'command';
    if (counts && missions.find(id)?.noted_in_turn) {
      throw new Refusal('mission_note_repeated', 'This turn has had its note', {
        guidance: 'Carry on, and say the rest in your reply.',
      });
    }
    const text = oneLine(redactSecrets(words));
    store.transaction(() => {
      store.insert('mission_notes', {agent_id: id, request_id: requestId || null, at: new Date().toISOString(), text});
      if (counts) missions.remember(id, {noted_in_turn: 1});
      missions.update(id, {note: text});
      agents.tell(agent, 'mission.note', `says: ${text}`);
    });
  }

  newTurn = (id: string): void => {
    const {missions} = this.#needs;
    if (missions.find(id)?.noted_in_turn) missions.remember(id, {noted_in_turn: 0});
  };

  latest(id: string): MissionStatus['progress'] {
    const sql = `SELECT at, text FROM mission_notes WHERE agent_id = ? ORDER BY seq DESC LIMIT ${MOST_SHOWN}`;
    return this.#needs.store.all<{at: string; text: string}>(sql, id).reverse();
  }
}

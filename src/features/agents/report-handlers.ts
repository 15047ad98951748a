import {Refusal} from '../../../daemon-client/errors.ts';
import {hasEnded} from '../../../daemon-client/states.ts';
import {oneLine} from '../../../daemon-client/text.ts';
import type {Handlers} from '../feature.ts';
import {setActivity, takeReport} from './activity.ts';
import type {AgentTable} from './agent-table.ts';
import type {ChangeCounter} from './change-counter.ts';
import type {Directory} from './directory.ts';

/** What agents say about themselves. */
export function reportHandlers(agents: AgentTable, directory: Directory, changes: ChangeCounter): Handlers {
  return {
    async 'agent.report'(report, {caller}) {
      const id = await directory.find(report, caller);
      takeReport(agents, id, report);
      changes.noteReport(agents.get(id).checkout_id);
      return null;
    },

    async 'agent.status.set'({text, activity, ...selector}, {caller}) {
      const agent = agents.get(await directory.find(selector, caller));
      if (activity && hasEnded(agent.state)) {
        throw new Refusal('agent_invalid_state', `${agent.name} is ${agent.state}`, {
          guidance: 'Leave out --activity.',
        });
      }
      const note = oneLine(text) || null;
      agents.together(() => {
        agents.update(agent.id, {note});
        if (note && note !== agent.note && activity !== 'asking') agents.tell(agent, 'agent.note', `says: ${note}`);
        if (activity) setActivity(agents, agent.id, activity, note ?? undefined);
      });
      changes.noteReport(agent.checkout_id);
      return directory.describe(agent.id);
    },
  };
}

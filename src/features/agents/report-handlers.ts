import {Refusal} from '../../../daemon-client/errors.ts';
import {hasEnded} from '../../../daemon-client/states.ts';
import {oneLine} from '../../../daemon-client/text.ts';
import {redactSecrets} from '../../platform/guard/redact.ts';
import type {Handlers} from '../feature.ts';
import type {AgentTable} from './agent-table.ts';
import type {ChangeCounter} from './change-counter.ts';
import type {Directory} from './directory.ts';
import type {Reports} from './reports.ts';

/** What agents say about themselves. */
export function reportHandlers(
  agents: AgentTable,
  directory: Directory,
  reports: Reports,
  changes: ChangeCounter,
): Handlers {
  return {
    async 'agent.report'(report, {caller}) {
      const id = await directory.find(report, caller);
      const isAllowed = reports.take(id, report, {canAllow: true});
      changes.noteReport(agents.get(id).checkout_id);
      return isAllowed ? {allow: true} : null;
    },

    async 'agent.status.set'({text, activity, ...selector}, {caller}) {
      const agent = agents.get(await directory.find(selector, caller));
      if (activity && hasEnded(agent.state)) {
        throw new Refusal('agent_invalid_state', `${agent.name} is ${agent.state}`, {
          guidance: 'Leave out --activity.',
        });
      }
      const note = oneLine(redactSecrets(text)) || null;
      agents.together(() => {
        agents.update(agent.id, {note});
        if (note && note !== agent.note && activity !== 'asking') agents.tell(agent, 'agent.note', `says: ${note}`);
        if (activity) reports.emit('report', agent.id, {event: 'status set', activity, question: note ?? undefined});
      });
      changes.noteReport(agent.checkout_id);
      return directory.describe(agent.id);
    },
  };
}

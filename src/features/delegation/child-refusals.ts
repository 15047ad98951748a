import {Refusal} from '../../../daemon-client/errors.ts';
import type {AgentTable} from '../agents/agent-table.ts';
import type {Call, Handlers} from '../feature.ts';

const LANDINGS = ['agent.complete', 'agent.reintegrate'] as const;

/** A child's checkout holds its parent's work too, so its token lands nothing. The operator still may. */
export function sparingChildren(handlers: Handlers, agents: AgentTable): Handlers {
  const guarded = {...handlers};
  for (const name of LANDINGS) {
    const handler = handlers[name];
    if (!handler) continue;
    guarded[name] = (input: Parameters<typeof handler>[0], call: Call) => {
      if (call.caller.kind === 'agent' && agents.get(call.caller.id).parent_id !== null) {
        throw new Refusal('forbidden', 'A child does not land its work: its parent does', {
          guidance: 'Leave your changes in the checkout, report, and end your turn.',
        });
      }
      return handler(input, call);
    };
  }
  return guarded;
}

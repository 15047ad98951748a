import type {DaemonOperationName} from '../../../daemon-client/catalog/index.ts';
import type {Call, Handlers} from '../feature.ts';
import type {AgentTable} from './agent-table.ts';
import type {Directory, Selector} from './directory.ts';
import type {AgentRow} from './rows.ts';

/** What cannot be done to a kind of agent: in which words, and what to do instead. */
export type Refused = Partial<Record<DaemonOperationName, readonly [done: string, guidance: string]>>;

interface Guard {
  refused: Refused;
  /** As a condition on `agents`. */
  kind: string;
  refuse: (agent: AgentRow, done: string, guidance: string) => void;
}

type Handler = (input: Selector, call: Call) => unknown;

/** Puts a check in front of each of those operations, whichever feature has it. */
export function guarded(handlers: Handlers, agents: AgentTable, directory: Directory, guard: Guard): Handlers {
  const checked = Object.entries(guard.refused).flatMap(([name, [done, guidance]]) => {
    const handler = handlers[name as keyof Handlers] as Handler | undefined;
    const check: Handler = async (input, call) => {
      // Looking an agent up may wait, which would let a later order pass this one.
      if (agents.where(`id = (SELECT id FROM agents WHERE ${guard.kind} LIMIT 1)`).length > 0) {
        guard.refuse(agents.get(await directory.find(input, call.caller)), done, guidance);
      }
      return handler?.(input, call);
    };
    return handler ? [[name, check]] : [];
  });
  return {...handlers, ...(Object.fromEntries(checked) as Handlers)};
}

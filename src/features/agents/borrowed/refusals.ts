import type {DaemonOperationName} from '../../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {isBorrowed} from '../../../platform/hosts/terminal-host.ts';
import type {Call, Handlers} from '../../feature.ts';
import type {AgentTable} from '../agent-table.ts';
import type {Directory, Selector} from '../directory.ts';
import type {AgentRow} from '../rows.ts';

const INSTEAD = {
  pane: 'Its processes are your own: do that in its pane.',
  again: 'Caco cannot launch what it did not start. `caco agent register` borrows a pane again.',
  checkout: 'Its checkout is your own, and Caco only reads it: use git there.',
};

/** What cannot be done to a borrowed agent: in which words, and what to do instead. */
const REFUSED = {
  'agent.pause': ['paused', INSTEAD.pane],
  'agent.fork': ['forked', INSTEAD.pane],
  'agent.refresh': ['refreshed', 'It has no profile.'],
  'agent.resume': ['resumed', INSTEAD.again],
  'agent.restore': ['restored', INSTEAD.again],
  'agent.recreate': ['recreated', INSTEAD.again],
  'agent.wip-handoff': ['handed off', INSTEAD.checkout],
  'decision-point.rewind': ['rewound', INSTEAD.checkout],
  'agent.rebase': ['rebased', INSTEAD.checkout],
  'agent.complete': ['landed', INSTEAD.checkout],
  'agent.reintegrate': ['landed', INSTEAD.checkout],
  'landing.plan': ['landed', INSTEAD.checkout],
  'compare.land': ['landed', INSTEAD.checkout],
} as const satisfies Partial<Record<DaemonOperationName, readonly [string, string]>>;

export function refuseIfBorrowed(agent: AgentRow, done: string, guidance = INSTEAD.pane): void {
  if (!isBorrowed(agent)) return;
  throw new Refusal('agent_borrowed', `${agent.name} is borrowed, and cannot be ${done}`, {guidance});
}

type Handler = (input: Selector, call: Call) => unknown;

/** Puts the check in front of each of those operations, whichever feature has it. */
export function sparingBorrowed(handlers: Handlers, agents: AgentTable, directory: Directory): Handlers {
  const guarded = Object.entries(REFUSED).flatMap(([name, [done, guidance]]) => {
    const handler = handlers[name as keyof Handlers] as Handler | undefined;
    const guard: Handler = async (input, call) => {
      // Looking an agent up may wait, which would let a later order pass this one.
      if (agents.where("host LIKE 'borrowed%'").length > 0) {
        refuseIfBorrowed(agents.get(await directory.find(input, call.caller)), done, guidance);
      }
      return handler?.(input, call);
    };
    return handler ? [[name, guard]] : [];
  });
  return {...handlers, ...(Object.fromEntries(guarded) as Handlers)};
}

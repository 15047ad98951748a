import {Refusal} from '../../../../daemon-client/errors.ts';
import {isBorrowed} from '../../../platform/hosts/terminal-host.ts';
import type {Handlers} from '../../feature.ts';
import type {AgentTable} from '../agent-table.ts';
import type {Directory} from '../directory.ts';
import {guarded, type Refused} from '../guarded-handlers.ts';
import type {AgentRow} from '../rows.ts';

const INSTEAD = {
  pane: 'Its processes are your own: do that in its pane.',
  again: 'Caco cannot launch what it did not start. `caco agent register` borrows a pane again.',
  checkout: 'Its checkout is your own, and Caco only reads it: use git there.',
};

const REFUSED: Refused = {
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
};

export function refuseIfBorrowed(agent: AgentRow, done: string, guidance = INSTEAD.pane): void {
  if (!isBorrowed(agent)) return;
  throw new Refusal('agent_borrowed', `${agent.name} is borrowed, and cannot be ${done}`, {guidance});
}

export function sparingBorrowed(handlers: Handlers, agents: AgentTable, directory: Directory): Handlers {
  return guarded(handlers, agents, directory, {
    refused: REFUSED,
    kind: "host LIKE 'borrowed%'",
    refuse: refuseIfBorrowed,
  });
}

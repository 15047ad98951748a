import {Refusal} from '../../../daemon-client/errors.ts';
import type {Handlers} from '../feature.ts';
import type {AgentTable} from './agent-table.ts';
import type {Directory} from './directory.ts';
import {guarded, type Refused} from './guarded-handlers.ts';
import type {AgentRow} from './rows.ts';

const REFUSED: Refused = {
  'agent.fork': [
    'forked',
    'It has no pane. `caco msg send AGENT` asks it something, and `caco role log ROLE` shows a turn.',
  ],
  'agent.recreate': [
    'recreated',
    "Each turn is a fresh process. Change the role's settings, or `caco agent resume` it.",
  ],
  'agent.wip-handoff': ['handed off', '`caco bd move BEAD QUEUE` passes its bead and its work to another role.'],
  'decision-point.rewind': [
    'rewound',
    "Send its bead back, and say what to undo: `caco bd move BEAD QUEUE --note 'TEXT'`.",
  ],
};

function refuse({name, driver}: AgentRow, done: string, guidance: string): void {
  if (driver !== null) throw new Refusal('agent_driven', `${name} is driven, and cannot be ${done}`, {guidance});
}

export function sparingDriven(handlers: Handlers, agents: AgentTable, directory: Directory): Handlers {
  return guarded(handlers, agents, directory, {refused: REFUSED, kind: 'driver IS NOT NULL', refuse});
}

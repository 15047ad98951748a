import type {Agent} from './records/agent.ts';

const LATER_KEYS = {
  mode: null,
  landing: null,
  conflicts: [],
  comparison: null,
  trial: null,
  comments: 0,
  pruned: false,
  host: 'tmux',
  borrowed: false,
  sandboxed: false,
  forks: [],
  persistent: null,
  pr: null,
  friends: [],
  role: null,
  driven: false,
  bead: null,
  beads: [],
  blocker: null,
  residue: null,
  delegation: null,
  mission: null,
  compute: null,
  imported: null,
  unreachable_since: null,
} satisfies Partial<Agent>;
const LATER_NAMES = Object.keys(LATER_KEYS);

/** After an upgrade, the daemon of an earlier release runs until it is restarted, and its records lack some keys. */
export function withLaterKeys(agent: Agent): Agent {
  // Spreading a thousand whole records would take longer than all the rest of a first frame.
  return LATER_NAMES.every((key) => key in agent) ? agent : {...LATER_KEYS, ...agent};
}

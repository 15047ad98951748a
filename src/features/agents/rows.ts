import type {Agent, AgentType, FailureCause} from '../../../daemon-client/records/agent.ts';
import type {ChildPolicy} from '../../../daemon-client/records/child.ts';
import type {AgentState} from '../../../daemon-client/states.ts';
import type {ProfileHooks} from '../../platform/config/landing-schema.ts';
import type {HostName} from '../../platform/hosts/terminal-host.ts';
import type {DrivenTool} from '../../platform/turns/tools.ts';
import type {ProfileOrder} from './profiles/settle.ts';

export interface AgentRow {
  id: string;
  request_id: string | null;
  node: string;
  project: string;
  name: string;
  type: AgentType;
  profile: string;
  model: string | null;
  goal: string;
  /** What it is told after its goal, if it carries on another's work. */
  brief: string | null;
  /** `LaunchSettings`, as JSON. */
  launch_settings: string;
  /** What its spawn asked for, as JSON, so that a successor can be ordered alike. */
  spawn_order: string | null;
  placement_reason: Agent['placement_reason'];
  /** The provider that makes a machine for it. */
  compute: string | null;
  /** It is listed nowhere: its machine has it, or it is still being brought here. */
  away: number;
  /** An `Import`, as JSON. */
  imported: string | null;
  checkout_id: string;
  host: HostName;
  /** The socket of its host's server, unless that is Caco's own. */
  host_server: string | null;
  /** The name of its declaration in `agents.persistent`. */
  persistent: string | null;
  /** It has this in common with its rivals. */
  comparison: string | null;
  /** The role on the board that it stands for. */
  team_role: string | null;
  /** The key of the bead that it was made for. */
  bead: number | null;
  /** The key of a bead that was taken from it, until it claims another. */
  lost_bead: number | null;
  /** Set for a driven agent, each of whose runs is one headless turn of this tool. */
  driver: DrivenTool | null;
  /** The agent that delegated its task. */
  parent_id: string | null;
  /** Set for every child, also one that the operator started. */
  child_policy: ChildPolicy | null;
  state: AgentState;
  reason: string;
  state_since: string;
  /** An order that was acknowledged and is not finished. The next daemon finishes it if this one dies. */
  intent: Agent['in_progress'];
  intent_since: string | null;
  /** Why it is to pause or stop, unless the operator simply asked for that. */
  intent_reason: string | null;
  activity: Agent['activity'];
  question: string | null;
  diagnosis: Agent['diagnosis'];
  diagnosis_since: string | null;
  /** What is wrong or unusual, in words that can stand as the reason. */
  concern: string | null;
  /** Why its work came back from a landing, for as long as it is putting that right. */
  recovery: string | null;
  /** The reason with which the intent `complete` ends it. */
  completion: string | null;
  note: string | null;
  /** An array of strings, as JSON. */
  warnings: string;
  /** The latest run. */
  run_id: string;
  port: number | null;
  session_id: string | null;
  transcript: string | null;
  failure_cause: FailureCause | null;
  last_output: string | null;
  resume_on_up: number;
  retry_at: string | null;
  muted: number;
  role: string;
  /** The profile's `HeartbeatSettings`, as JSON. */
  profile_heartbeat: string;
  created_at: string;
}

/** What was settled at the spawn, or at the latest refresh, and holds for every run. */
export interface LaunchSettings {
  instructions: string;
  /** What its role on the board adds to them. */
  roleInstructions?: string;
  permissions: 'default' | 'bypass';
  /** It is settled at the spawn, since the agent's home and checkout depend on it. */
  sandbox?: boolean;
  command?: string | undefined;
  /** The repository's own. That of config.yaml is read at each launch, so that it can be corrected. */
  bootstrap?: string | undefined;
  /** The folder of its checkout in which its program starts, if that is not the top. */
  folder?: string;
  args: string[];
  columns: number;
  rows: number;
  mode?: Agent['mode'] | undefined;
  hooks?: ProfileHooks;
  /** What the operator chose, from which the profile is read again. */
  asked?: ProfileOrder;
  /** The default at its spawn, for as long as its profile names no model. */
  usualModel?: string | undefined;
  /** The instructions are not those that it was spawned with. */
  revised?: boolean;
  mixins?: string[];
  /** Names the private file that holds the profile's `Traits`. */
  traitsId?: string | undefined;
  /** Warnings about the profile, which stand for every run. */
  caveats?: string[];
  /** The variables that the operator gave this agent, which win over those of config.yaml. */
  ownVariables?: string[];
}

/** One launch of an agent's program. */
export interface RunRow {
  id: string;
  agent_id: string;
  number: number;
  kind: 'spawn' | 'resume' | 'restart' | 'revive' | 'wake';
  phase: 'queued' | 'preparing' | 'launched' | 'ready' | 'ended';
  token_hash: string | null;
  /** A `PaneHandle`, as JSON. */
  pane: string | null;
  pid: number | null;
  exit_code: number | null;
  reported_at: string | null;
  /** What its hooks have said, as JSON. */
  signal: string | null;
  /** For a driven turn: all that it is told. */
  prompt: string | null;
  requested_at: string;
  launched_at: string | null;
  ready_at: string | null;
  ended_at: string | null;
}

export function fullId({node, project, id}: Pick<AgentRow, 'node' | 'project' | 'id'>): string {
  return `${node}:${project}:${id}`;
}

export function settingsOf(agent: AgentRow): LaunchSettings {
  return JSON.parse(agent.launch_settings) as LaunchSettings;
}

export function isEnding({intent}: Pick<AgentRow, 'intent'>): boolean {
  return intent === 'stop' || intent === 'discard' || intent === 'complete';
}

/** A worker has no checkout of its own. Whatever is done to the checkout goes by its orchestrator. */
export function sharesCheckout({child_policy: policy}: Pick<AgentRow, 'child_policy'>): boolean {
  return policy === 'agi';
}

export function hasPane({phase}: RunRow): boolean {
  return phase === 'launched' || phase === 'ready';
}

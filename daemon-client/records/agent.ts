import * as z from 'zod';
import {agentStates} from '../states.ts';
import {checkoutTypes, friendRecord} from './checkout.ts';
import {delegationRecord} from './child.ts';
import {importRecord, machineRecord} from './compute.ts';
import {landingModes, landingRecord} from './landing.ts';
import {lineageRecord} from './lineage.ts';
import {missionRecord} from './mission.ts';
import {placementReasons} from './node.ts';
import {restartPolicies} from './persistent.ts';
import {trialRecord} from './trial.ts';
import {contextRecord, usageRecord} from './usage.ts';

export const agentTypes = [
  ...(['claude', 'codex', 'pi', 'gemini', 'command'] as const),
  ...(['pi-paratenic', 'pico', 'pi-on-demand', 'pico-on-demand', 'pi-daemon'] as const),
] as const;
export type AgentType = (typeof agentTypes)[number];

export const failureCauses = [
  'checkout_failed',
  'checkout_bootstrap_failed',
  'runtime_launch_failed',
  'provider_runtime_exited',
  'provider_credentials_invalid',
  'provider_model_unavailable',
  'confirmed_tmux_session_dead',
  'tmux_socket_dead',
] as const;
export type FailureCause = (typeof failureCauses)[number];

export const activities = ['working', 'idle', 'asking', 'unknown'] as const;

export const diagnoses = [
  'healthy',
  'frozen',
  'rate_limited',
  'auth_failed',
  'stuck_on_prompt',
  'merge_conflict',
  'child_exited',
  'child_zombie',
] as const;

export const changesRecord = () => z.object({files: z.int(), added: z.int(), removed: z.int()});
export type Changes = z.infer<ReturnType<typeof changesRecord>>;

/** The CLIs that can go on in a copy of a conversation. */
export const forkTypes = ['claude', 'codex', 'pi'] as const satisfies AgentType[];

export const forkRecord = () =>
  z.object({
    number: z.int(),
    type: z.enum(agentTypes),
    model: z.string().nullable(),
    activity: z.enum(activities),
    /** What its dialog asks. */
    question: z.string().nullable(),
    session_id: z.string().nullable(),
    created_at: z.iso.datetime(),
  });
export type Fork = z.infer<ReturnType<typeof forkRecord>>;

export const agentRecord = () =>
  z.object({
    id: z.string(),
    full_id: z.string(),
    node: z.string(),
    project: z.string(),
    name: z.string(),
    type: z.enum(agentTypes),
    profile: z.string(),
    model: z.string().nullable(),
    goal: z.string(),
    state: z.enum(agentStates),
    reason: z.string(),
    activity: z.enum(activities),
    diagnosis: z.enum(diagnoses),
    note: z.string().nullable(),
    warnings: z.array(z.string()),
    in_progress: z.enum(['pause', 'unpause', 'stop', 'discard', 'complete', 'sleep']).nullable(),
    branch: z.string(),
    base: z.string(),
    checkout: z.string(),
    checkout_type: z.enum([...checkoutTypes, 'borrowed']),
    /** The pull request that a `pr_branch` checkout works on. */
    pr: z.object({number: z.int(), url: z.string()}).nullable(),
    friends: z.array(friendRecord()),
    changes: changesRecord().nullable(),
    /** How its work lands, if the spawn or the profile said so. */
    mode: z.enum(landingModes).nullable(),
    /** The latest. */
    landing: landingRecord().nullable(),
    /** Whom its work would not merge with. The target branch has no `agent_id`. */
    conflicts: z.array(z.object({agent_id: z.string().nullable(), name: z.string(), files: z.array(z.string())})),
    /** Rivals, which `compare start` gave one goal, have this in common. */
    comparison: z.string().nullable(),
    trial: trialRecord().nullable(),
    /** How many review comments wait to be sent to it. */
    comments: z.int(),
    /** `caco prune run` has deleted its checkout. */
    pruned: z.boolean(),
    host: z.enum(['tmux', 'herdr', 'none']),
    /** `agent register` has borrowed its pane and its checkout, which Caco never closes or changes. */
    borrowed: z.boolean(),
    /** It runs under bubblewrap, and `pid` is bubblewrap's. */
    sandboxed: z.boolean(),
    run_id: z.string().nullable(),
    pid: z.int().nullable(),
    /** Those that are open. */
    forks: z.array(forkRecord()),
    port: z.int().nullable(),
    session_id: z.string().nullable(),
    exit_code: z.int().nullable(),
    failure_cause: z.enum(failureCauses).nullable(),
    last_output: z.string().nullable(),
    retry_at: z.iso.datetime().nullable(),
    /** How many of its choices are open. */
    choices: z.int(),
    muted: z.boolean(),
    heartbeat: z.boolean(),
    /** Its restart policy, if config.yaml declares it. */
    persistent: z.enum(restartPolicies).nullable(),
    /** The role that it stands for. A bead's agent has the role whose turn came last. */
    role: z.string().nullable(),
    /** It has no pane, and runs only for the turns that the board gives it. */
    driven: z.boolean(),
    /** The bead that it was made for. */
    bead: z.string().nullable(),
    /** The beads that it holds. */
    beads: z.array(z.string()),
    /** It is idle, with commits for those beads that it has handed to nobody. Its `state` is not affected. */
    blocker: z.enum(['unlanded_commits']).nullable(),
    /** It lives on, and the bead that it was made for is closed. Nothing acts on this. */
    residue: z.enum(['stale_closed_bead_assignment']).nullable(),
    usage: usageRecord().nullable(),
    context: contextRecord().nullable(),
    /** The ID of the agent that delegated its task. */
    parent: z.string().nullable(),
    /** Set for a child or a worker. One that the operator started has no parent. */
    delegation: delegationRecord().nullable(),
    /** Set once it has been an orchestrator. */
    mission: missionRecord().nullable(),
    placement_reason: z.enum(placementReasons),
    /** Its latest short-lived machine. */
    compute: machineRecord().nullable(),
    /** Set once a result bundle has been imported for it. */
    imported: importRecord().nullable(),
    /** Since when its node has not been heard. All else is then as it was at that time. */
    unreachable_since: z.iso.datetime().nullable(),
    /** Its origin and its latest few records. `agent status` has them all. */
    lineage: z.array(lineageRecord()),
    created_at: z.iso.datetime(),
    state_since: z.iso.datetime(),
  });
export type Agent = z.infer<ReturnType<typeof agentRecord>>;

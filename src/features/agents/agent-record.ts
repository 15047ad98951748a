import type {Agent} from '../../../daemon-client/records/agent.ts';
import {hasEnded} from '../../../daemon-client/states.ts';
import {isBorrowed, programOf} from '../../platform/hosts/terminal-host.ts';
import type {CheckoutRow} from '../checkouts/checkout-row.ts';
import {pullOf} from '../checkouts/pull-checkout.ts';
import {fullId, hasPane, settingsOf, type AgentRow, type RunRow} from './rows.ts';
import {isSandboxed} from './sandbox/terms.ts';

/** An agent as clients see it, before higher features have added what they know. */
export function toRecord(agent: AgentRow, run: RunRow, checkout: CheckoutRow): Agent {
  const {files_changed: files, lines_added: added, lines_removed: removed} = checkout;
  const pull = pullOf(checkout);
  return {
    id: agent.id,
    full_id: fullId(agent),
    node: agent.node,
    project: agent.project,
    name: agent.name,
    type: agent.type,
    profile: agent.profile,
    model: agent.model,
    goal: agent.goal,
    state: agent.state,
    reason: agent.reason,
    activity: agent.activity,
    diagnosis: agent.diagnosis,
    note: agent.note,
    warnings: JSON.parse(agent.warnings) as string[],
    in_progress: agent.intent,
    branch: checkout.branch,
    base: checkout.target,
    checkout: checkout.folder,
    checkout_type: checkout.type,
    pr: pull ? {number: pull.number, url: pull.url} : null,
    friends: [],
    changes: files === null ? null : {files, added: added ?? 0, removed: removed ?? 0},
    mode: settingsOf(agent).mode ?? null,
    landing: null,
    conflicts: [],
    comparison: agent.comparison,
    trial: null,
    comments: 0,
    pruned: checkout.pruned_at !== null,
    host: programOf(agent.host),
    borrowed: isBorrowed(agent),
    sandboxed: isSandboxed(agent),
    run_id: hasPane(run) ? run.id : null,
    pid: hasPane(run) ? run.pid : null,
    forks: [],
    port: hasEnded(agent.state) ? null : agent.port,
    session_id: agent.session_id,
    exit_code: run.exit_code,
    failure_cause: agent.failure_cause,
    last_output: agent.last_output,
    retry_at: agent.state === 'retrying' ? agent.retry_at : null,
    muted: Boolean(agent.muted),
    choices: 0,
    heartbeat: false,
    persistent: null,
    role: agent.team_role,
    driven: agent.driver !== null,
    bead: null,
    beads: [],
    blocker: null,
    residue: null,
    usage: null,
    context: null,
    parent: agent.parent_id,
    delegation: null,
    mission: null,
    placement_reason: agent.placement_reason,
    compute: null,
    imported: agent.imported === null ? null : (JSON.parse(agent.imported) as Agent['imported']),
    unreachable_since: null,
    lineage: [],
    created_at: agent.created_at,
    state_since: agent.state_since,
  };
}

import type {Output} from '../../../daemon-client/catalog/index.ts';
import {friendText} from '../../../daemon-client/checkout-text.ts';
import {computeFacts} from '../../../daemon-client/compute-text.ts';
import {lastHeard} from '../../../daemon-client/node-text.ts';
import {withLaterKeys} from '../../../daemon-client/older-daemon.ts';
import type {Agent, Changes} from '../../../daemon-client/records/agent.ts';
import type {Diff} from '../../../daemon-client/records/diff.ts';
import {age, count, oneLine} from '../../../daemon-client/text.ts';
import {costText, usageFacts} from '../../../daemon-client/usage-text.ts';
import {standing} from './landing.ts';
import {lineageFacts} from './lineage-facts.ts';
import type {Printers} from './result.ts';
import {roleFacts} from './roles.ts';
import {facts, table, warningLines} from './table.ts';

const PATCH_WAS_CUT = 'The patch was cut at its limit. Raise it with --max-diff-bytes.';

export const agentPrinters: Printers = {
  'agent.new': newAgent,
  'agent.run': newAgent,
  'agent.register': newAgent,
  'agent.recreate': newAgent,
  'agent.import-artifacts': newAgent,
  'agent.list': agentTable,
  'agent.status': (agent) => details(withLaterKeys(agent)),
  'agent.status.set': ({name, note}) => (note ? `${name}: ${note}` : `${name} has no note`),
  'agent.logs': ({text}) => text,
  'agent.diff': diff,
  'agent.pause': outcome,
  'agent.resume': outcome,
  'agent.fork': ({id, name, fork: {number, type}}) =>
    `${name} has fork ${number} (${type}). Open it with \`caco agent attach ${id} --fork ${number}\`.`,
  'agent.unfork': ({name, fork}) => `Closed fork ${fork.number} of ${name}.`,
  'agent.restore': outcome,
  'agent.stop': (agent) => (agent.completed ? outcome(agent) : accepted('stop', agent)),
  'agent.discard': (agent) => (agent.completed ? outcome(agent) : accepted('discard', agent)),
};

export function newAgent(agent: Agent): string {
  return `${outcome(agent)}\n${facts({id: agent.id, node: placement(agent), branch: agent.branch, checkout: agent.checkout, ...computeFacts(null, agent.imported)})}`;
}

/** On one machine, it goes without saying. */
function placement({node, placement_reason: reason}: Agent): string | null {
  return reason === 'only_eligible_node' ? null : `${node} (${reason})`;
}

function outcome({name, state, reason, warnings}: Agent): string {
  return [`${name} is ${state}: ${reason}`, ...warningLines(warnings)].join('\n');
}

function accepted(order: string, {id, name}: Agent): string {
  return `The ${order} of ${name} is accepted and not yet finished. \`caco agent status ${id}\` shows when it is.`;
}

function agentTable(agents: readonly Agent[]): string {
  if (agents.length === 0) return "No agents. Start one with `caco agent new --goal 'TEXT'`, or with n in `caco`.";
  const now = Date.now();
  const rows = agents.map((agent) => [
    agent.full_id,
    agent.name,
    agent.unreachable_since ? 'unreachable' : agent.state,
    agent.type,
    age(agent.created_at, now),
    lineCounts(agent.changes),
    agent.usage ? costText(agent.usage) : '',
    lastHeard(agent, now) ?? agent.reason,
  ]);
  return table([['ID', 'NAME', 'STATE', 'TYPE', 'AGE', 'DIFF', 'COST', 'REASON'], ...rows]);
}

function lineCounts(changes: Changes | null): string {
  return changes?.files ? `+${changes.added} -${changes.removed}` : '';
}

function details(agent: Agent & Pick<Output<'agent.status'>, 'role_status'>): string {
  const now = Date.now();
  return facts({
    name: agent.name,
    id: agent.full_id,
    node: placement(agent),
    state: `${agent.state} for ${age(agent.state_since, now)}: ${agent.reason}`,
    'under way': agent.in_progress,
    activity: agent.activity,
    diagnosis: agent.diagnosis,
    inbox: agent.choices > 0 ? `${agent.choices} to answer; see \`caco choices list\`` : null,
    note: agent.note,
    warning: agent.warnings.join('\n'),
    type: [agent.type, agent.profile, agent.model].filter(Boolean).join(', '),
    goal: agent.goal,
    role: agent.role,
    ...roleFacts(agent.role_status),
    bead: agent.bead,
    holds: agent.beads.join(', '),
    blocker: agent.blocker && `blocked:${agent.blocker}`,
    residue: agent.residue && `${agent.residue} (watch only)`,
    branch: `${agent.branch}, from ${agent.base}`,
    checkout: agent.pruned ? 'pruned' : agent.checkout,
    'checkout type': [agent.checkout_type, agent.pr?.url].filter(Boolean).join(', '),
    friends: agent.friends.map((friend) => `${friendText(friend)}\n  ${friend.path}`).join('\n'),
    changes: agent.changes?.files ? `${count(agent.changes.files, 'file')}, ${lineCounts(agent.changes)}` : null,
    conflicts: agent.conflicts.map(({name, files}) => `with ${name}: ${oneLine(files.join(', '))}`).join('\n'),
    landing: agent.landing && standing(agent.landing),
    ...usageFacts(agent),
    heartbeat: agent.heartbeat ? 'on' : null,
    persistent: agent.persistent && `restart: ${agent.persistent}`,
    muted: agent.muted ? 'yes' : null,
    forks: agent.forks
      .map(({number, type, activity, question}) => `${number}: ${type}, ${question ? `asks ${question}` : activity}`)
      .join('\n'),
    host: agent.borrowed ? `${agent.host}, borrowed` : agent.host,
    sandbox: agent.sandboxed ? 'bubblewrap' : null,
    ...computeFacts(agent.compute, agent.imported),
    pid: agent.pid,
    port: agent.port,
    session: agent.session_id,
    'exit code': agent.exit_code,
    cause: agent.failure_cause,
    'last output': agent.last_output,
    ...lineageFacts(agent),
  });
}

/** A patch that is saved or piped must apply, so it goes out byte for byte. Returns whether there was one. */
export function pipePatch({patch, patch_base64: exact, truncated}: Diff): boolean {
  if (!patch) return false;
  process.stdout.write(exact === undefined ? patch : Buffer.from(exact, 'base64'));
  if (truncated) {
    console.error(PATCH_WAS_CUT);
    process.exitCode = 1;
  }
  return true;
}

function diff({files, patch, truncated}: Diff): string {
  if (truncated) console.error(PATCH_WAS_CUT);
  if (patch) return patch.replace(/\n$/, '');
  if (files.length === 0) return process.stdout.isTTY ? 'No changes.' : '';
  return table(
    files.map(({status, binary, added, removed, path, old_path: oldPath, seen}) => [
      status,
      binary ? 'binary' : `+${added} -${removed}`,
      oldPath === null ? path : `${oldPath} → ${path}`,
      seen ? 'seen' : '',
    ]),
  );
}

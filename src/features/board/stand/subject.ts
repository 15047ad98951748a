import {Refusal} from '../../../../daemon-client/errors.ts';
import type {BoardRules} from '../../../platform/config/board-rules.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import type {Checkouts} from '../../checkouts/checkouts.ts';
import type {BeadRow} from '../beads/rows.ts';
import type {Workplaces} from '../beads/workplaces.ts';

interface Needs {
  agents: AgentTable;
  checkouts: Checkouts;
  workplaces: Workplaces;
}

/** What a deploy would put on the stand. A result is about one commit, so the checkout must hold just that. */
export async function subjectOf(bead: BeadRow, {agents, checkouts, workplaces}: Needs) {
  const agentId = bead.agent_id ?? bead.holder_id;
  const present = agentId === null ? undefined : await workplaces.in(agentId);
  const guidance = `\`caco agent new --bead ${bead.id}\` gives it a checkout of its own.`;
  if (!present) throw new Refusal('checkout_missing', `${bead.id} has no checkout to deploy`, {guidance});

  const agent = agents.get(present.agentId);
  const {head} = (await workplaces.of(bead)) ?? present;
  if (head !== present.head) {
    const message = `The checkout of ${agent.name} has gone on from commit ${head.slice(0, 7)} of ${bead.id}`;
    throw new Refusal('checkout_missing', message, {guidance});
  }
  const files = present.uncommitted;
  if (files.length > 0) {
    throw new Refusal('checkout_dirty', `${bead.id} has work that is not committed: ${files.slice(0, 5).join(', ')}`, {
      guidance: 'A result from the stand is about one commit. Commit or discard the work, then ask again.',
      files,
    });
  }
  return {agent, checkout: checkouts.get(agent.checkout_id).folder, commit_id: head};
}

export function profileIn({stand: {profiles}, problems}: BoardRules, wanted: string | undefined) {
  const all = Object.entries(profiles).map(([name, profile]) => ({name, ...profile}));
  const chosen =
    wanted === undefined && all.length === 1 ? all[0] : all.find(({name}) => name === (wanted ?? 'default'));
  if (chosen) return chosen;

  if (all.length === 0) {
    const note = problems.length > 0 ? ` Note that ${problems.join('; ')}.` : '';
    throw new Refusal('stand_profile_not_found', 'The project has no stand', {
      guidance: `\`stand.profiles\` in its settings declares one.${note}`,
    });
  }
  throw new Refusal('stand_profile_not_found', `The stand has no profile named ${wanted ?? 'default'}`, {
    guidance: `Choose one with --profile: ${all.map(({name}) => name).join(', ')}.`,
  });
}

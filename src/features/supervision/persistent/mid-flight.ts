import type {FeedEvent} from '../../../../daemon-client/records/feed.ts';
import {hasEnded} from '../../../../daemon-client/states.ts';
import type {LiveConfig} from '../../../platform/config/config-file.ts';
import type {AgentTable} from '../../agents/agent-table.ts';
import {declarationOf} from '../../agents/declarations.ts';

/** A pull request never replaces a persistent agent, which may have to answer its review. Returns a listener to the feed. */
export function midFlightNotice(config: LiveConfig, agents: AgentTable) {
  return ({kind, agent_id: id}: FeedEvent): void => {
    if (kind !== 'landing.pr_open' || id === null) return;
    const agent = agents.get(id);
    if (!declarationOf(config.current, agent) || hasEnded(agent.state) || agent.intent === 'complete') return;
    const advice = `For a fresh start once that has landed, run \`caco agent recreate ${agent.name}\`.`;
    agents.warn(id, `It was not recreated, and goes on while its pull request is open. ${advice}`);
  };
}

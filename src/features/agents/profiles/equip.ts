import type {Config} from '../../../platform/config/schema.ts';
import {readVariables} from '../../../platform/config/variables.ts';
import {MCP_SERVER} from '../../../platform/runtimes/mcp.ts';
import {gateCommand} from '../../../platform/runtimes/traits/gate.ts';
import {offers} from '../../../platform/runtimes/traits/tool-limits.ts';
import {cacoShim} from '../environment.ts';
import {settingsOf, type AgentRow} from '../rows.ts';
import {learnSecretsOf} from './secrets.ts';
import {savedTraits} from './traits-file.ts';

/** What one launch takes from the agent's profile and from config.yaml. Secret files are read now. */
export function equip(stateFolder: string, config: Config, agent: AgentRow) {
  const traits = savedTraits(stateFolder, agent);
  learnSecretsOf(stateFolder, agent);
  const hookCommand = [cacoShim(stateFolder), 'hook'];
  return {
    traits,
    variables: {
      ...configuredVariables(stateFolder, config, agent),
      // So that it is not taught a tool that it may not use.
      ...(traits && !offers(traits, `mcp__${MCP_SERVER}__herd_spawn`) && {CACO_PROFILE_NO_HERD: '1'}),
    },
    onStart: gateCommand('on_start', agent.type === 'claude' ? 'claude' : 'other', {hookCommand, traits}),
  };
}

export function configuredVariables(stateFolder: string, config: Config, agent: AgentRow): Record<string, string> {
  const {ownVariables} = settingsOf(agent);
  return readVariables(config, agent.project, stateFolder, ownVariables);
}

export function caveatsOf(agent: AgentRow): string[] {
  return settingsOf(agent).caveats ?? [];
}

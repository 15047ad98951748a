import {messageOf} from '../../../../daemon-client/errors.ts';
import {oneLine} from '../../../../daemon-client/text.ts';
import type {LiveConfig} from '../../../platform/config/config-file.ts';
import {redactKeys} from '../../../platform/guard/redact-keys.ts';
import {runHook} from '../../../platform/process/run-hook.ts';
import {agentFiles} from '../agent-files.ts';
import type {AgentTable} from '../agent-table.ts';
import {commandEnvironment} from '../environment.ts';
import {lastLines} from '../run-output.ts';
import {configuredVariables} from './equip.ts';
import {savedTraits} from './traits-file.ts';

const LONGEST_DETAIL = 300;

interface Needs {
  stateFolder: string;
  config: LiveConfig;
  agents: AgentTable;
}

/** Runs the `on_complete` hooks of an agent whose run has ended. Its work is done, so a failure is only a warning. */
export async function runOnComplete(id: string, {stateFolder, config, agents}: Needs) {
  const agent = agents.get(id);
  const cwd = agentFiles(stateFolder, agent).checkout;
  try {
    for (const hook of savedTraits(stateFolder, agent)?.hooks.on_complete ?? []) {
      const variables = configuredVariables(stateFolder, config.current, agent);
      const environment = {...commandEnvironment(stateFolder, agent), ...variables};
      const payload = {hook_event_name: 'on_complete', cwd};
      const {failure, stdout, stderr} = await runHook(hook, {cwd, environment, payload});
      if (!failure) continue;
      const detail = oneLine(redactKeys(lastLines(stderr || stdout, 3))).slice(-LONGEST_DETAIL);
      agents.warn(id, `The on_complete hook ${failure}${detail && `: ${detail}`}`);
    }
  } catch (error) {
    agents.warn(id, `The on_complete hook could not be run: ${messageOf(error)}`);
  }
}

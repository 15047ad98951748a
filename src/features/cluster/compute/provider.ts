import {providerNamed} from '../../../platform/config/compute-schema.ts';
import {redactUrls, rememberSecret} from '../../../platform/guard/redact.ts';
import {runHook} from '../../../platform/process/run-hook.ts';
import {oneLine} from '../../../../daemon-client/text.ts';
import {agentFiles} from '../../agents/agent-files.ts';
import {appendLog} from '../../agents/run-output.ts';
import type {Shared} from '../below.ts';
import type {Enrolment} from '../mesh/enrolment.ts';
import {joinCode} from '../mesh/membership.ts';
import type {MachineRow, MachineTable} from './machine-table.ts';

const LONGEST_CAUSE = 200;

type Needs = Pick<Shared, 'stateFolder' | 'config' | 'agents'> & {machines: MachineTable; enrolment: Enrolment};

/** Runs one of a provider's two commands, as config.yaml has it now. Resolves to why it failed, if it did. */
export async function runProvider(step: 'create' | 'destroy', machine: MachineRow, needs: Needs) {
  const {stateFolder, config, agents, machines, enrolment} = needs;
  const provider = providerNamed(config.current.agents.transient_compute, machine.provider);
  const command = provider?.[step];
  if (!command) return `config.yaml no longer has the \`${step}\` of ${machine.provider}`;

  const [agent, record] = [agents.get(machine.agent_id), machines.record(machine)];
  const code = step === 'create' && enrolment.membership ? joinCode(enrolment.membership) : undefined;
  if (code) rememberSecret(code);
  const environment = {
    ...process.env,
    // A `caco` that the command starts for the machine must not take this node's state for its own.
    ...{CACOPHONY_DIR: undefined, CACO_MACHINE: record.name, CACO_JOIN_CODE: code, CACO_PROJECT: agent.project},
    CACO_MAX_RUNTIME_SECS: String(record.max_runtime_secs),
  };
  const log = agentFiles(stateFolder, agent).bootstrapLog;
  appendLog(log, `step ${step}_machine ${record.name}`);
  const {failure, stdout, stderr} = await runHook(
    {command, timeout: provider.timeout_secs},
    {cwd: stateFolder, environment, payload: record},
  );

  const said = redactUrls([stdout, stderr].filter(Boolean).join('\n'));
  if (said) appendLog(log, said);
  const lastLine = oneLine(said.split('\n').at(-1) ?? '').slice(0, LONGEST_CAUSE);
  return failure && `its \`${step}\` ${failure}${lastLine && `: ${lastLine}`}`;
}

import {hash} from 'node:crypto';
import type {ParsedInput} from '../../../../daemon-client/catalog/index.ts';
import {Refusal} from '../../../../daemon-client/errors.ts';
import {LOCAL_COMPUTE, type Machine} from '../../../../daemon-client/records/compute.ts';
import {providerNamed, type Provider} from '../../../platform/config/compute-schema.ts';
import {agentFiles} from '../../agents/agent-files.ts';
import type {QueuedAgent} from '../../agents/agent-table.ts';
import type {AgentRow} from '../../agents/rows.ts';
import type {Shared} from '../below.ts';
import {checkAdmission, startOfDay} from './admission.ts';
import type {MachineRow, MachineTable, Terms} from './machine-table.ts';

/** What these need stays on this node, or would not come home. */
const ONLY_HERE = ['bead', 'orchestrate', 'profile_path', 'pr'] as const;

type Order = ParsedInput<'agent.new'>;
type Needs = Pick<Shared, 'stateFolder' | 'config' | 'agents' | 'checkouts' | 'mesh'> & {machines: MachineTable};

/** Decides whether an agent gets a machine. It waits in the queue here both before it has one and while it is on one. */
export class Admitter {
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** The provider that `--compute` means. Nothing, for an ordinary agent. */
  resolve(wanted: string | undefined): string | undefined {
    const {node, agents} = this.#needs.config.current;
    const settings = agents.transient_compute;
    const name = wanted?.toLowerCase() === 'default' ? settings.default : wanted?.toLowerCase();
    if (wanted === undefined || name === LOCAL_COMPUTE) return undefined;
    if (name !== undefined && providerNamed(settings, name)) return name;
    const known = new Set([LOCAL_COMPUTE, 'fake', ...Object.keys(settings.providers)]);
    const message = name
      ? `${node} has no compute provider named ${name}`
      : 'agents.transient_compute.default is not set';
    throw new Refusal('compute_not_found', message, {
      guidance: `Choose among ${[...known].join(', ')}, or declare one under agents.transient_compute in config.yaml.`,
    });
  }

  /** Refuses an order that could not start today. One that only has to wait its turn is queued. */
  settle(order: Order): Order {
    const {config, mesh} = this.#needs;
    const name = this.resolve(order.compute);
    const provider = name && providerNamed(config.current.agents.transient_compute, name);
    if (!name || !provider) return {...order, compute: undefined};

    const flag = provider.type === 'command' && ONLY_HERE.find((key) => order[key]);
    if (flag) {
      throw new Refusal('invalid_request', `--${flag.replace('_', '-')} does not go with a machine of ${name}`, {
        guidance: 'Leave out that or --compute.',
      });
    }
    if (provider.type === 'command' && !mesh.url) {
      throw new Refusal(
        'cluster_invalid_state',
        `A machine of ${name} joins as a node, and this one is in no cluster`,
        {
          guidance: 'Run `caco cluster init --listen ADDRESS`, with an address that the machine can reach.',
        },
      );
    }
    const checks = this.#check(name, provider);
    const budget = checks.find((check) => check.name === 'budget' && !check.passed);
    if (!budget) return {...order, compute: name};
    throw new Refusal('compute_over_budget', `Another machine of ${name} is over the budget: ${budget.detail}`, {
      guidance: 'Raise its `daily_usd`, or lower its `max_runtime_secs`.',
      checks,
    });
  }

  /** Says why a queued agent does not start on this node, if it does not. */
  gate = ({id, compute: name}: QueuedAgent): string | undefined => {
    const {config, agents, machines, mesh} = this.#needs;
    if (name === null) return undefined;
    const open = machines.open().find((machine) => machine.agent_id === id);
    if (open) return whyWaiting(open);

    const provider = providerNamed(config.current.agents.transient_compute, name);
    if (!provider) return `waiting for the compute provider ${name}, which config.yaml does not have`;
    if (provider.type === 'command' && !mesh.broker) return `waiting for the broker, which a machine of ${name} needs`;
    const checks = this.#check(name, provider);
    const failed = checks.find(({passed}) => !passed);
    if (failed) return `waiting for a machine of ${name}: ${failed.detail}`;
    return whyWaiting(this.#admit(agents.get(id), name, provider, checks));
  };

  #check(name: string, provider: Provider): Machine['checks'] {
    const {machines} = this.#needs;
    const midnight = new Date(startOfDay(Date.now())).toISOString();
    const today = machines.where('provider = ? AND (ended_at IS NULL OR ended_at > ?)', name, midnight);
    return checkAdmission(
      provider,
      today.map((machine) => machines.record(machine)),
      Date.now(),
    );
  }

  #admit(agent: AgentRow, name: string, provider: Provider, checks: Machine['checks']): MachineRow {
    const {stateFolder, config, agents, checkouts, machines} = this.#needs;
    const {type, max_runtime_secs, max_retries, usd_per_hour} = provider;
    const earlier = machines.where('agent_id = ?', agent.id);
    const terms: Terms = {
      launch_spec_hash: launchSpecHash(agent, checkouts.get(agent.checkout_id).target, provider),
      ...{max_runtime_secs, max_retries, usd_per_hour, checks},
      artifacts: {node: config.current.node, folder: agentFiles(stateFolder, agent).folder},
    };
    const machine: MachineRow = {
      id: `${name}-${agent.id.slice(0, 12)}-${earlier.length + 1}`,
      ...{agent_id: agent.id, run_id: agent.run_id, provider: name, type, terms: JSON.stringify(terms)},
      phase: type === 'fake' ? 'running' : 'creating',
      attempt: earlier.filter(({run_id: run}) => run === agent.run_id).length + 1,
      ...{ending: null, is_forced: 0, work: null, problem: null, created_at: new Date().toISOString(), ended_at: null},
    };
    agents.together(() => {
      machines.add(machine);
      agents.tell(agent, 'machine.admitted', `gets the machine ${machine.id}`);
    });
    return machine;
  }
}

function whyWaiting({id, type, phase, problem}: MachineRow): string | undefined {
  if (phase === 'running') return type === 'fake' ? undefined : `waiting for word from its machine, ${id}`;
  if (phase === 'creating') return `waiting for the machine ${id} to be made`;
  return `waiting for the machine ${id} to be destroyed${problem ? `: ${problem}` : ''}`;
}

/** Two agents that are to do the same on the same terms have one hash, whatever their names and IDs. */
function launchSpecHash(agent: AgentRow, target: string, provider: Provider): string {
  const {project, type, profile, model, goal, launch_settings: settings} = agent;
  const {command, args, instructions, permissions, sandbox} = JSON.parse(settings) as Record<string, unknown>;
  const program = {type, profile, model, command, args, instructions, permissions, sandbox};
  return hash('sha256', JSON.stringify({provider, project, target, goal, program}));
}

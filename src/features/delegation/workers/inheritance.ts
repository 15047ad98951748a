import {isHeadless} from '../../../../daemon-client/pi-types.ts';
import {takeFlags} from '../../../platform/runtimes/arguments.ts';
import {cliOf, type CliType} from '../../../platform/runtimes/index.ts';
import type {Environment} from '../../../platform/runtimes/runtime.ts';
import type {AgentRow} from '../../agents/rows.ts';

/** With one of these, a worker would go on in its orchestrator's conversation, or orchestrate. */
const NOT_FOR_A_WORKER: Record<CliType, string[]> = {
  claude: ['--resume', '-r', '--continue', '-c', '--session-id', '--fork-session', '--from-pr'],
  pi: ['--session', '--session-id', '--continue', '-c', '--resume', '-r', '--fork', '--no-session', '--agi'],
  gemini: ['--resume', '-r', '--session-file', '--session-id'],
  codex: [],
  command: [],
};

/** An on-demand agent would go dormant where a worker reports. */
export function typeAfter({type}: AgentRow): AgentRow['type'] {
  return isHeadless(type) ? 'pico' : type;
}

/** The operator's arguments for the orchestrator's CLI. One that names a model would win over the exact one. */
export function argumentsAfter({type}: AgentRow, args: readonly string[], hasExactModel: boolean): string[] {
  if (type === 'command') return [...args];
  const ofModel = hasExactModel ? ['--model', '-m', '--provider'] : [];
  return takeFlags(args, ...NOT_FOR_A_WORKER[cliOf(type)], ...ofModel).rest;
}

/** What was meant for the orchestrator does not reach its worker. pi's runtime reads the one that is kept. */
export function environmentAfter(parent: Environment): Environment {
  const passes = ([name]: [string, string]) =>
    !/^(PI_AGI_|CACO_ORCHESTRATE$)/.test(name) || name === 'PI_AGI_PI_BINARY';
  return Object.fromEntries(Object.entries(parent).filter(passes));
}

export function workerVariables(id: string, name: string, checkout: string): Environment {
  return {
    PI_AGI_ROLE: 'worker',
    PI_AGI_AGENT_NAME: name,
    PI_AGI_RUN_ID: id,
    PI_AGI_RUN_DIR: `${checkout}/.pi/agi/.runtime/agents/${name}`,
    PI_AGI_DEPTH: '1',
    PI_AGI_MAX_DEPTH: '1',
    LMNR_TRACE_AGENT_NAME: name,
  };
}

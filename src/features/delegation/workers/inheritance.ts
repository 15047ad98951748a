import * as z from 'zod';
import {isHeadless} from '../../../../daemon-client/pi-types.ts';
import {readTail} from '../../../platform/files/read-file.ts';
import {takeFlags} from '../../../platform/runtimes/arguments.ts';
import {cliOf, type CliType} from '../../../platform/runtimes/index.ts';
import type {Environment} from '../../../platform/runtimes/runtime.ts';
import {parseJson} from '../../../platform/transcripts/entry.ts';
import type {AgentRow} from '../../agents/rows.ts';

const TRANSCRIPT_TAIL = 1024 * 1024;
const MODEL = /^\w[^\s\p{Cc}]{0,254}$/u;

/** With one of these, a worker would go on in its orchestrator's conversation, or orchestrate. */
const NOT_FOR_A_WORKER: Record<CliType, string[]> = {
  claude: ['--resume', '-r', '--continue', '-c', '--session-id', '--fork-session', '--from-pr'],
  pi: ['--session', '--session-id', '--continue', '-c', '--resume', '-r', '--fork', '--no-session', '--agi'],
  gemini: ['--resume', '-r', '--session-file', '--session-id'],
  codex: [],
  command: [],
};

const text = z.string();
const modelIn = z.union([
  z
    .object({type: z.literal('message'), message: z.object({provider: text, model: text})})
    .transform(({message}) => `${message.provider}/${message.model}`),
  z
    .object({type: z.literal('model_change'), provider: text, modelId: text})
    .transform(({provider, modelId}) => `${provider}/${modelId}`),
  z.object({type: z.literal('assistant'), message: z.object({model: text})}).transform(({message}) => message.model),
  z.object({type: z.literal('turn_context'), payload: z.object({model: text})}).transform(({payload}) => payload.model),
]);

/** An on-demand agent would go dormant where a worker reports. */
export function typeAfter({type}: AgentRow): AgentRow['type'] {
  return isHeadless(type) ? 'pico' : type;
}

/** The model that the orchestrator is using now, which need not be the one that it was started with. */
export function currentModel({type, model, transcript}: AgentRow, environment: Environment): string | undefined {
  // A cloud that resells Claude has its own names for the models, which a transcript does not show.
  const isResold = type === 'claude' && Object.keys(environment).some((name) => name.startsWith('CLAUDE_CODE_USE_'));
  const lines = transcript && !isResold ? (readTail(transcript, TRANSCRIPT_TAIL)?.split('\n') ?? []) : [];
  for (const line of lines.reverse()) {
    const found = line.includes('"model') ? modelIn.safeParse(parseJson(line)).data : undefined;
    // Nor does it show that Claude Code was asked for the long context.
    if (found && MODEL.test(found)) return found + (/\[1m\]$/i.exec(model ?? '')?.[0] ?? '');
  }
  return undefined;
}

/** The operator's arguments for the orchestrator's CLI. One that names a model would win over the exact one. */
export function argumentsAfter({type}: AgentRow, args: readonly string[], hasExactModel: boolean): string[] {
  if (type === 'command') return [...args];
  const ofModel = hasExactModel ? ['--model', '-m', '--provider'] : [];
  return takeFlags(args, ...NOT_FOR_A_WORKER[cliOf(type)], ...ofModel).rest;
}

/** What was meant for the orchestrator does not reach its worker. pi's runtime reads the one that is kept. */
export function environmentAfter(parent: Environment): Environment {
  const passes = ([name]: [string, string]) => !/^(PI_AGI_|CACO_ORCHESTRATE$)/.test(name) || name === 'PI_AGI_PI_BINARY';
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

import * as z from 'zod';
import {parseJson} from '../../platform/files/parse-json.ts';
import {readTail} from '../../platform/files/read-file.ts';
import type {Environment} from '../../platform/runtimes/runtime.ts';
import type {AgentRow} from '../agents/rows.ts';

const TRANSCRIPT_TAIL = 1024 * 1024;
const MODEL = /^\w[^\s\p{Cc}]{0,254}$/u;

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

/** The model that a parent is using now, which need not be the one that it was started with. */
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

import type {CallToolResult} from '@modelcontextprotocol/sdk/types.js';
import {completeInput, type Surroundings} from '../../../daemon-client/catalog/complete-input.ts';
import {fieldsOf} from '../../../daemon-client/catalog/fields.ts';
import type {Command, DaemonOperationName} from '../../../daemon-client/catalog/index.ts';
import type {DaemonClient} from '../../../daemon-client/client.ts';
import {errorBody, Refusal, type Envelope} from '../../../daemon-client/errors.ts';
import {parametersOf, toolName} from './tools.ts';

/** Other tools that delegate spell these inputs so. */
const ALIASES = new Map([
  ['keepAlive', 'keep_alive'],
  ['timeoutMs', 'timeout_ms'],
]);

const TOLD_OF_A_CHILD = [
  ...['id', 'name', 'type', 'profile', 'model', 'state', 'reason', 'warnings', 'changes', 'delegation'],
  ...['outcome', 'verdict', 'findings', 'question', 'result'],
];

export interface Caller extends Surroundings {
  client: DaemonClient;
}

/** Answers with what the command prints for `--json`. A refusal is a tool's error, so that the model reads it. */
export async function callTool(
  command: Command,
  given: object,
  caller: Caller,
  signal: AbortSignal,
): Promise<CallToolResult> {
  let envelope: Envelope;
  try {
    envelope = {ok: true, data: await answerOf(command, given, caller, {signal})};
  } catch (error) {
    envelope = {ok: false, error: errorBody(error)};
  }
  return {content: [{type: 'text', text: JSON.stringify(envelope)}], isError: !envelope.ok};
}

/** `supplied` holds inputs that a model may not give. */
export async function answerOf(
  command: Command,
  given: object,
  caller: Caller,
  {signal, supplied}: {signal: AbortSignal | undefined; supplied?: object},
): Promise<unknown> {
  const input = {...inputFor(command, given, caller), ...supplied};
  const data = await caller.client.call(command.name as DaemonOperationName, input, undefined, signal);
  return caller.agentId && command.words[0] === 'herd' ? inBrief(data) : data;
}

/** A parent pays for each word, so its children's records have only what it acts on. */
function inBrief(data: unknown): unknown {
  if (typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) return data.map(inBrief);
  const entries = Object.entries(data).filter(([key]) => !('full_id' in data) || TOLD_OF_A_CHILD.includes(key));
  return Object.fromEntries(entries.map(([key, value]) => [key, inBrief(value)]));
}

function inputFor(command: Command, given: object, surroundings: Surroundings): object {
  const {operation} = command;
  const {properties} = parametersOf(operation);
  // Some models send null for each input that they mean to leave out.
  const input = Object.fromEntries(
    Object.entries(given).flatMap(([key, value]) => (value === null ? [] : [[ALIASES.get(key) ?? key, value]])),
  ) as Record<string, unknown>;

  const stray = Object.keys(input).find((key) => !Object.hasOwn(properties, key));
  if (stray !== undefined) {
    throw new Refusal('invalid_request', `${toolName(command)} has no input named ${stray}`, {
      guidance: `It takes: ${Object.keys(properties).join(', ') || 'nothing'}.`,
    });
  }
  const isLimited = !(surroundings.agentId && command.name === 'herd.wait');
  if (properties.wait_secs && isLimited) input.wait_secs ??= properties.wait_secs.default;
  return completeInput({operation, fields: fieldsOf(operation)}, input, surroundings);
}

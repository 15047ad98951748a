import {Refusal} from '../errors.ts';
import {parseInput, type Field} from './fields.ts';
import type {Operation} from './operation.ts';

/** Where a client runs. */
export interface Surroundings {
  /** Set inside an agent. */
  agentId: string | undefined;
  currentFolder: () => string | undefined;
}

/** Adds what a caller does not give, and refuses bad input before any daemon is started for it. */
export function completeInput(
  {operation, fields}: {operation: Operation; fields: readonly Field[]},
  input: Record<string, unknown>,
  {agentId, currentFolder}: Surroundings,
): Record<string, unknown> {
  const supplies: Record<string, () => unknown> = {
    cwd: currentFolder,
    // For an operation whose `cwd` is the caller's to give.
    here: currentFolder,
    environment: () => ({...process.env}),
  };
  const complete = {...input};
  for (const {key, supplied, required} of fields) {
    if (supplied) complete[key] ??= supplies[key]?.();
    if (key !== 'agent' || !required) continue;
    complete.agent ??= agentId;
    if (complete.agent === undefined) {
      throw new Refusal('usage', 'Name an agent', {guidance: 'Give its ID or name. `caco agent list` shows them.'});
    }
  }
  return parseInput(operation.input(), complete);
}

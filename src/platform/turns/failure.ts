import {redactSecrets} from '../guard/redact.ts';
import type {DrivenTool} from './tools.ts';
import {savedFailure, type TurnFailure} from './turn-files.ts';

/** `EX_TEMPFAIL` and `EX_NOPERM` of sysexits.h. */
const COMMAND_CODES: Record<number, TurnFailure['kind']> = {75: 'rate_limited', 77: 'auth_failed'};

/** Why a turn that is over failed, if it did. The runner exits with 0 only after a turn that went well. */
export function turnFailure(
  tool: DrivenTool,
  {folder, exitCode}: {folder: string; exitCode?: number | undefined},
): TurnFailure | undefined {
  if (exitCode === 0) return undefined;
  const ending = exitCode === undefined ? 'was ended before it finished' : `exited with code ${exitCode}`;
  if (tool === 'command') return {kind: COMMAND_CODES[exitCode ?? 1] ?? 'error', detail: `the command ${ending}`};
  const {kind = 'error', detail = `${tool} ${ending}`} = savedFailure(folder) ?? {};
  return {kind, detail: redactSecrets(detail)};
}

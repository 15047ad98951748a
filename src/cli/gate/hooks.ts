import {runHook, type HookOutcome} from '../../platform/process/run-hook.ts';
import type {GateHook} from '../../platform/runtimes/traits/gate.ts';
import type {Payload} from './tool-calls.ts';

const LONGEST_OBJECTION = 4000;

interface Decision {
  decision?: string;
  reason?: string;
  hookSpecificOutput?: {permissionDecision?: string; permissionDecisionReason?: string};
}

/** Claude Code tells its hooks where the project is, and people's scripts rely on it. */
export function hookEnvironment(): NodeJS.ProcessEnv {
  return {...process.env, CLAUDE_PROJECT_DIR: process.env.CLAUDE_PROJECT_DIR ?? process.cwd()};
}

export function matches({matcher}: GateHook, name: string): boolean {
  return !matcher || matcher === '*' || new RegExp(`^(?:${matcher})$`, 'i').test(name);
}

/** Runs one hook on a tool call, and resolves to what it has against it, if anything. */
export async function objectionOf(hook: GateHook, call: Payload): Promise<string | undefined> {
  if (!matches(hook, call.tool_name)) return undefined;
  const environment = {...hookEnvironment(), CACO_TOOL: call.tool_name};
  const outcome = await runHook(hook, {cwd: process.cwd(), environment, payload: call});
  return objectionIn(outcome, hook)?.slice(-LONGEST_OBJECTION);
}

function objectionIn({exitCode, failure, stdout, stderr}: HookOutcome, {isClaudes}: GateHook): string | undefined {
  if (failure) {
    if (isClaudes && exitCode !== 2) return undefined;
    return [stderr || stdout, `A hook of the agent's profile ${failure}.`].filter(Boolean).join('\n');
  }
  const {decision, reason, hookSpecificOutput: specific} = decisionIn(stdout);
  // Only Claude Code can ask on a hook's behalf, and what should be asked about must not just run.
  const objects = decision === 'block' || ['deny', 'ask'].includes(specific?.permissionDecision ?? '');
  if (!objects) return undefined;
  return String(specific?.permissionDecisionReason || reason || "A hook of the agent's profile refused this.");
}

function decisionIn(stdout: string): Decision {
  try {
    return {...(JSON.parse(stdout) as Decision)};
  } catch {
    return {};
  }
}

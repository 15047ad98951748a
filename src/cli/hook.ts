import {join} from 'node:path';
import {text} from 'node:stream/consumers';
import {claimMessage, waitingMessages} from '../../daemon-client/message-folder.ts';
import {relayPrompt} from '../../daemon-client/relay-prompt.ts';
import {relayReport} from '../../daemon-client/relay.ts';
import {eventOf} from '../../daemon-client/short-payload.ts';

/** Claude Code and Codex read the same decisions, as does Caco's extension for pi. */
const ALLOW = {hookEventName: 'PermissionRequest', decision: {behavior: 'allow'}};
const denial = (reason: string) => ({
  hookEventName: 'PreToolUse',
  permissionDecision: 'deny',
  permissionDecisionReason: `Caco's deny list refused this: ${reason}. If the task needs it, ask the operator.`,
});

/** `Monitor` is Claude Code's tool for a command that runs in the background. */
const SHELL_TOOLS = /^(bash|monitor)$/i;

interface TurnStart {
  prompt?: unknown;
  source?: unknown;
  /** Set for one of the CLI's own sub-agents. */
  agent_id?: unknown;
}

interface ToolCall {
  /** Set for a call by one of the CLI's own sub-agents. */
  agent_id?: unknown;
  cwd?: unknown;
  tool_name?: unknown;
  tool_input?: {command?: unknown} | null;
}

/**
 * `caco hook`: passes the JSON on standard input to the daemon. The agent's CLI reads the output, so there is none
 * unless the deny list refuses a command, the daemon allows a permission request, or an orchestrator begins a turn.
 * With arguments, it is the gate of the agent's profile instead.
 */
export async function entry([, ...args]: readonly string[]): Promise<void> {
  if (args.length > 0) return (await import('./gate/main.ts')).entry(args);

  let payload: unknown;
  try {
    payload = JSON.parse(await text(process.stdin));
  } catch {
    // Any exit status but 0 would show in the agent's terminal, or block its tool call.
    return;
  }
  const event = eventOf(payload);
  const reason = event === 'PreToolUse' ? await whyDenied(payload as ToolCall) : undefined;
  if (reason) decide(denial(reason));
  if (event === 'PostToolUse' || event === 'PostToolUseFailure') passOnSteering(event, payload as ToolCall);
  const [isAllowed, additionalContext] = await Promise.all([
    relayReport(reason ? {caco_denied: reason, ...(payload as object)} : payload),
    event ? missionContext(event, payload as TurnStart) : undefined,
  ]);
  if (additionalContext) decide({hookEventName: event, additionalContext});
  if (isAllowed && event === 'PermissionRequest') decide(ALLOW);
}

/** A compaction drops what earlier turns were told, and only wakes may follow it. */
async function missionContext(event: string, {prompt, source, agent_id: subAgent}: TurnStart) {
  if (subAgent) return undefined;
  if (event === 'UserPromptSubmit' && typeof prompt === 'string') return relayPrompt(prompt);
  return event === 'SessionStart' && source === 'compact' ? relayPrompt('') : undefined;
}

async function whyDenied(call: ToolCall): Promise<string | undefined> {
  const {cwd, tool_name: tool, tool_input: input} = call;
  if (process.env.CACO_CHILD) {
    const payload = {hook_event_name: 'PreToolUse', tool_name: String(tool), tool_input: {...input}};
    const reason = (await import('./guard/definitions.ts')).entry({
      ...payload,
      cwd: typeof cwd === 'string' ? cwd : '.',
    });
    if (reason) return reason;
  }
  if (!SHELL_TOOLS.test(String(tool)) || typeof input?.command !== 'string') return undefined;
  return (await import('./guard/main.ts')).entry(input.command, typeof cwd === 'string' ? cwd : process.cwd());
}

function passOnSteering(event: string, {agent_id: subAgent}: ToolCall): void {
  const {CACO_RUN_DIR: runFolder} = process.env;
  try {
    const [path] = runFolder && !subAgent ? waitingMessages(join(runFolder, 'messages')) : [];
    if (path) decide({hookEventName: event, additionalContext: claimMessage(path)});
  } catch {
    // Nothing was ever offered, or the daemon has taken it back.
  }
}

function decide(hookSpecificOutput: object): void {
  console.log(JSON.stringify({hookSpecificOutput}));
}

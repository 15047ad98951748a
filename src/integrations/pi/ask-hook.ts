import {execFile} from 'node:child_process';

export interface ToolEvent {
  toolName: string;
  input: object;
  content?: object[];
}

export interface HookContext {
  cwd: string;
  sessionManager: {getSessionId(): string};
}

interface Answer {
  permissionDecisionReason?: string;
  additionalContext?: string;
}

/** Calls a hook about a tool call, in the words that Claude Code and Codex use. It rejects if the hook fails. */
export async function askHook(
  [program = '', ...args]: readonly string[],
  name: 'PreToolUse' | 'PostToolUse',
  event: ToolEvent,
  context: HookContext,
): Promise<Answer> {
  const payload = {
    ...{hook_event_name: name, cwd: context.cwd, session_id: context.sessionManager.getSessionId()},
    ...{tool_name: event.toolName, tool_input: event.input, tool_response: event.content},
  };
  const output = await new Promise<string>((resolve, reject) => {
    const hook = execFile(program, args, {cwd: context.cwd}, (error, stdout, stderr) =>
      error ? reject(new Error(stderr || error.message)) : resolve(stdout),
    );
    hook.stdin?.on('error', () => {
      // The hook has ended early, and its exit status says so.
    });
    hook.stdin?.end(JSON.stringify(payload));
  });
  return (JSON.parse(output || '{}') as {hookSpecificOutput?: Answer}).hookSpecificOutput ?? {};
}

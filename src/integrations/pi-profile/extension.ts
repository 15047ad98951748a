import {execFile} from 'node:child_process';

interface ToolEvent {
  toolName: string;
  input: object;
  content?: object[];
}

interface Context {
  cwd: string;
  sessionManager: {getSessionId(): string};
}

interface Pi {
  on(name: 'tool_call' | 'tool_result', handler: (event: ToolEvent, context: Context) => unknown): void;
  registerMcpServer?(name: string, config: object): void;
}

interface Profile {
  beforeTool?: string[];
  afterTool?: string[];
  servers?: Record<string, object>;
}

interface Answer {
  permissionDecisionReason?: string;
  additionalContext?: string;
}

/** Gives pi a profile's MCP servers, and puts its tool calls through the gate, as Claude Code's and Codex's hooks do. */
export default function applyProfile(pi: Pi): void {
  const {beforeTool, afterTool, servers = {}} = JSON.parse(process.env.CACO_PROFILE_PI ?? '{}') as Profile;
  for (const [name, server] of Object.entries(servers)) pi.registerMcpServer?.(name, {...server, exposure: 'direct'});

  if (beforeTool) {
    // pi blocks a call whose handler throws.
    pi.on('tool_call', async (event, context) => {
      const {permissionDecisionReason: reason} = await askGate(beforeTool, 'PreToolUse', event, context);
      return reason ? {block: true, reason} : undefined;
    });
  }
  if (afterTool) {
    pi.on('tool_result', async (event, context) => {
      const {additionalContext: text} = await askGate(afterTool, 'PostToolUse', event, context);
      return text ? {content: [...(event.content ?? []), {type: 'text', text}]} : undefined;
    });
  }
}

async function askGate([program = '', ...args]: string[], name: string, event: ToolEvent, context: Context) {
  const payload = {
    ...{hook_event_name: name, cwd: context.cwd, session_id: context.sessionManager.getSessionId()},
    ...{tool_name: event.toolName, tool_input: event.input, tool_response: event.content},
  };
  const output = await new Promise<string>((resolve, reject) => {
    const gate = execFile(program, args, {cwd: context.cwd}, (error, stdout, stderr) =>
      error ? reject(new Error(stderr || error.message)) : resolve(stdout),
    );
    gate.stdin?.on('error', () => {
      // The gate has ended early, and its exit status says so.
    });
    gate.stdin?.end(JSON.stringify(payload));
  });
  return (JSON.parse(output || '{}') as {hookSpecificOutput?: Answer}).hookSpecificOutput ?? {};
}

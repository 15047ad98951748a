import {askHook, type HookContext, type ToolEvent} from '../pi/ask-hook.ts';

interface Pi {
  on(name: 'tool_call' | 'tool_result', handler: (event: ToolEvent, context: HookContext) => unknown): void;
  registerMcpServer?(name: string, config: object): void;
}

interface Profile {
  beforeTool?: string[];
  afterTool?: string[];
  servers?: Record<string, object>;
}

/** Gives pi a profile's MCP servers, and puts its tool calls through the gate, as Claude Code's and Codex's hooks do. */
export default function applyProfile(pi: Pi): void {
  const {beforeTool, afterTool, servers = {}} = JSON.parse(process.env.CACO_PROFILE_PI ?? '{}') as Profile;
  for (const [name, server] of Object.entries(servers)) pi.registerMcpServer?.(name, {...server, exposure: 'direct'});

  if (beforeTool) {
    // pi blocks a call whose handler throws.
    pi.on('tool_call', async (event, context) => {
      const {permissionDecisionReason: reason} = await askHook(beforeTool, 'PreToolUse', event, context);
      return reason ? {block: true, reason} : undefined;
    });
  }
  if (afterTool) {
    pi.on('tool_result', async (event, context) => {
      const {additionalContext: text} = await askHook(afterTool, 'PostToolUse', event, context);
      return text ? {content: [...(event.content ?? []), {type: 'text', text}]} : undefined;
    });
  }
}

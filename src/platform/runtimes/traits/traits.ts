export const thinkingLevels = ['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;

/** Claude Code's modes, but for `bypassPermissions`, which is a launch's `permissions`. */
export type PermissionMode = 'default' | 'acceptEdits' | 'auto' | 'dontAsk' | 'plan';

export const hookEvents = ['on_start', 'before_tool', 'after_tool', 'on_complete'] as const;
export type HookEvent = (typeof hookEvents)[number];

export interface Hook {
  command: string;
  /** In seconds. */
  timeout?: number | undefined;
  /** A regular expression for a tool's whole name. */
  matcher?: string | undefined;
}

/** Hooks of one event, in Claude Code's own shape. */
export interface ClaudeHookGroup {
  matcher?: string | undefined;
  hooks: {type: string; command?: string | undefined; timeout?: number | undefined}[];
}

/** As in Claude Code's `.mcp.json`. Any text may hold `${VARIABLE}` or `${VARIABLE:-default}`. */
export interface McpServer {
  type?: string | undefined;
  command?: string | undefined;
  args?: string[] | undefined;
  env?: Record<string, string> | undefined;
  url?: string | undefined;
  headers?: Record<string, string> | undefined;
}

/** What a profile asks of an agent CLI besides its prompt and model. It may hold keys, so it stays out of the store. */
export interface Traits {
  thinking?: (typeof thinkingLevels)[number] | undefined;
  permissionMode?: PermissionMode | undefined;
  /** Without a list, every tool is allowed. */
  tools?: string[] | undefined;
  disallowedTools: string[];
  /** `null` stands for a server of the CLI's own config. */
  mcpServers: Record<string, McpServer | null>;
  hooks: Record<HookEvent, Hook[]>;
  claudeHooks: Record<string, ClaudeHookGroup[]>;
}

/** With the file from which the gate reads them, so that it needs no daemon. */
export type SavedTraits = Traits & {file: string};

export function limitsTools({tools, disallowedTools}: Traits): boolean {
  return tools !== undefined || disallowedTools.length > 0;
}

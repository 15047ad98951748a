/** Tools go by Claude Code's names. These are their names in older versions of it, and in Codex, pi and Gemini CLI. */
const OTHER_NAMES: Record<string, string[]> = {
  Read: ['NotebookRead', 'view_image', 'read_file', 'read_many_files'],
  Write: ['write_file'],
  Edit: ['MultiEdit', 'apply_patch', 'replace'],
  Bash: ['shell', 'exec_command', 'write_stdin', 'run_shell_command'],
  Grep: ['grep_search', 'search_file_content'],
  Glob: ['LS', 'find', 'list_directory'],
  WebFetch: ['web_fetch'],
  WebSearch: ['web_search', 'google_web_search'],
  Agent: ['Task', 'spawn_agent', 'send_input', 'wait_agent', 'resume_agent', 'close_agent', 'invoke_agent'],
  Skill: ['activate_skill'],
  NotebookEdit: [],
  TodoWrite: ['update_plan', 'write_todos'],
  ToolSearch: ['tool_search'],
  AskUserQuestion: ['ask_user', 'request_user_input'],
};

const NAMES = new Map(
  Object.entries(OTHER_NAMES).flatMap(([name, others]) => [name, ...others].map((each) => [each.toLowerCase(), name])),
);

/** pi has these of Caco's tools as its own. */
const DELEGATING = /^((herd|agi)_[a-z]+|wait_for_agent)$/;

export function toolName(written: string): string {
  if (DELEGATING.test(written)) return `mcp__caco__${written}`;
  return NAMES.get(written.toLowerCase()) ?? written;
}

/** Claude Code's, with no counterpart elsewhere. */
const ONLY_CLAUDES = [
  ...['Task*', 'Cron*', '*PlanMode', '*Worktree', '*McpResource*', 'LSP', 'Monitor', 'PowerShell', 'SendMessage'],
  ...['ListAgents', 'ReportFindings', 'ScheduleWakeup', 'Workflow'],
];

export function isKnownTool(tool: string): boolean {
  return (
    NAMES.has(tool.toLowerCase()) || ONLY_CLAUDES.some((name) => matchesStars(name, tool)) || /^mcp__|\*/i.test(tool)
  );
}

/** `Bash(git diff *)` names a tool, and in `detail` some of its uses. */
export function readRule(rule: string): {tool: string; detail: string | undefined} {
  const [, name = rule, detail] = /^([^(]*)\((.*)\)$/s.exec(rule) ?? [];
  return {tool: toolName(name.trim()), detail: detail === '*' ? undefined : detail?.trim() || undefined};
}

/** The CLIs do not agree on dashes in the name of an MCP tool. `mcp__SERVER` stands for all of that server's. */
export function namesTool(pattern: string, tool: string): boolean {
  const plain = (name: string) => name.toLowerCase().replaceAll('-', '_');
  const wanted = plain(pattern);
  return matchesStars(wanted, plain(tool)) || (wanted.startsWith('mcp__') && plain(tool).startsWith(`${wanted}__`));
}

/** Whether the whole text fits a pattern in which `*` stands for anything. */
export function matchesStars(pattern: string, text: string): boolean {
  const [first = '', ...parts] = pattern.split('*');
  const last = parts.pop();
  if (last === undefined) return pattern === text;
  if (!text.startsWith(first)) return false;

  let at = first.length;
  for (const part of parts) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.slice(at).endsWith(last);
}

/** The tools that can take one turn with no terminal, and then exit. */
export const drivenTools = ['claude', 'codex', 'pi', 'gemini', 'command', 'cursor', 'cline', 'openhands'] as const;

export type DrivenTool = (typeof drivenTools)[number];

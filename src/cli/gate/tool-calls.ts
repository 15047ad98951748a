import {resolve} from 'node:path';
import {toolName} from '../../platform/runtimes/traits/tool-names.ts';

/** What a CLI says of a tool call. The extension for pi words it as Claude Code and Codex do. */
export interface Payload {
  hook_event_name: string;
  cwd: string;
  tool_name: string;
  tool_input?: Record<string, unknown>;
}

const PATCHED_FILE = /^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/gm;

/** The call in Claude Code's words, so that one hook serves every CLI. A patch of Codex's is a call for each file. */
export function toolCalls(payload: Payload): Payload[] {
  const {cwd, tool_name: name, tool_input: input = {}} = payload;
  const call = (tool: string, path: unknown): Payload => ({
    ...payload,
    tool_name: tool,
    tool_input: typeof path === 'string' ? {...input, file_path: resolve(cwd, path)} : input,
  });

  const files = name === 'apply_patch' ? [...String(input.command).matchAll(PATCHED_FILE)] : [];
  if (files.length > 0) return files.map(([, act, path]) => call(act === 'Add File' ? 'Write' : 'Edit', path?.trim()));
  const tool = toolName(name);
  return [call(tool, ['Read', 'Write', 'Edit'].includes(tool) && input.path)];
}

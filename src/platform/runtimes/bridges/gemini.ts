import {join} from 'node:path';
import {writeFile} from '../../files/write-file.ts';
import {hasFlag} from '../arguments.ts';
import type {Launch} from '../runtime.ts';
import {offers} from '../traits/tool-limits.ts';
import {toolName} from '../traits/tool-names.ts';
import type {PermissionMode, Traits} from '../traits/traits.ts';
import {detailedRules, gap, hookKeys, hooksForClaudeOnly, serverKeys} from './unenforced.ts';

const BUILT_IN = [
  ...['read_file', 'read_many_files', 'write_file', 'replace', 'run_shell_command', 'grep_search', 'glob'],
  ...['list_directory', 'web_fetch', 'google_web_search', 'invoke_agent', 'activate_skill', 'ask_user', 'write_todos'],
];

const MODES: Partial<Record<PermissionMode, string>> = {default: 'default', acceptEdits: 'auto_edit', plan: 'plan'};

export function traitArguments({traits, args, runFolder}: Launch): string[] {
  if (!traits) return [];
  const flags: string[] = [];
  const mode = traits.permissionMode && MODES[traits.permissionMode];
  if (mode && !hasFlag(args, '--approval-mode', '--yolo', '-y')) flags.push(`--approval-mode=${mode}`);

  const withheld = BUILT_IN.filter((tool) => !offers(traits, toolName(tool)));
  if (withheld.length === 0) return flags;
  const file = join(runFolder, 'gemini-policy.toml');
  if (file.includes(',')) throw new Error(`Gemini CLI cannot read the profile's tools from ${file}, which has a comma`);
  writeFile(file, `[[rule]]\ntoolName = ${JSON.stringify(withheld)}\ndecision = "deny"\npriority = 999\n`);
  // This flag adds to the user's own policies, which `--policy` would replace.
  return [...flags, `--admin-policy=${file}`];
}

export function unenforced(traits: Traits): string[] {
  const {permissionMode: mode, tools, disallowedTools} = traits;
  return [
    ...gap(
      [traits.thinking && 'thinking', ...serverKeys(traits), ...hookKeys(traits, 'before_tool', 'after_tool')],
      'Gemini CLI takes these only from its own settings',
    ),
    ...gap([mode && !MODES[mode] && `permissionMode ${mode}`], 'Gemini CLI has no such mode'),
    ...gap(detailedRules([...(tools ?? []), ...disallowedTools]), 'the whole tool is allowed'),
    ...gap(
      [tools && 'tools', ...disallowedTools.filter((rule) => /^mcp__/i.test(rule))],
      "the tools of Gemini CLI's own MCP servers are not limited",
    ),
    ...hooksForClaudeOnly(traits),
  ];
}

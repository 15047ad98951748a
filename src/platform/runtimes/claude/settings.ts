import {readFile} from 'node:fs/promises';
import {resolve} from 'node:path';
import * as z from 'zod';
import {shellCommand} from '../../process/shell-quote.ts';
import {addTraitSettings} from '../bridges/claude.ts';
import {MCP_SERVER} from '../mcp.ts';
import type {Launch} from '../runtime.ts';
import {HOOK_EVENTS} from './report.ts';

const settings = z.looseObject({
  hooks: z.record(z.string(), z.array(z.unknown())).default({}),
  permissions: z
    .looseObject({allow: z.array(z.unknown()).default([]), deny: z.array(z.unknown()).optional()})
    .prefault({}),
});

type Settings = z.infer<typeof settings>;

/**
 * The settings for one launch. Claude Code reads only the last `--settings`, so Caco's hooks, and the rule that
 * allows its tools, are added to the operator's own, which is JSON or the path of a file.
 */
export async function launchSettings(launch: Launch, own = '{}'): Promise<Settings> {
  const merged = await readSettings(own, launch.checkout);
  const hook = {hooks: [{type: 'command', command: shellCommand(launch.hookCommand)}]};
  for (const event of HOOK_EVENTS) merged.hooks[event] = [...(merged.hooks[event] ?? []), hook];
  // For the deny list. `Monitor` runs a command in the background.
  const matcher = launch.environment.CACO_CHILD ? 'Bash|Monitor|Write|Edit' : 'Bash|Monitor';
  (merged.hooks.PreToolUse ??= []).push({matcher, ...hook});
  merged.permissions.allow.push(`mcp__${MCP_SERVER}`);
  addTraitSettings(merged, launch);
  return merged;
}

async function readSettings(source: string, checkout: string): Promise<Settings> {
  const inline = source.trimStart().startsWith('{');
  try {
    return settings.parse(JSON.parse(inline ? source : await readFile(resolve(checkout, source), 'utf8')));
  } catch (cause) {
    // A parser's message quotes the text, which may hold a key.
    throw new Error(`Cannot read Claude Code's settings from --settings ${inline ? '{…}' : source}`, {cause});
  }
}

import {readFile} from 'node:fs/promises';
import {join} from 'node:path';
import {takeFlags} from '../arguments.ts';
import type {Launch} from '../runtime.ts';
import {unlessMissing} from '../transcripts.ts';
import {setsKey} from './arguments.ts';
import {codexHome} from './home.ts';

const SETS_INSTRUCTIONS = /^\s*developer_instructions\s*=/m;

/** A Codex setting has one value, so where both Caco and the operator set it, one of them loses. This says which. */
export async function warningFor(launch: Launch): Promise<string | undefined> {
  const disabled = takeFlags(launch.args, '--disable').values;
  if (disabled.includes('hooks') || setsKey(launch.args, /^(features\.)?hooks\b/)) {
    return "The agent's arguments override Codex's hooks, so Caco may not see what it is doing";
  }
  if (setsKey(launch.args, /^mcp_servers$/)) {
    return "mcp_servers in the agent's arguments replaces Caco's tools. Set mcp_servers.NAME instead";
  }

  if (!launch.instructions) return undefined;
  if (setsKey(launch.args, /^developer_instructions$/)) {
    return "developer_instructions in the agent's arguments replaces the profile's instructions";
  }
  const file = join(codexHome(launch), 'config.toml');
  const config = await readFile(file, 'utf8').catch(unlessMissing);
  return SETS_INSTRUCTIONS.test(config ?? '')
    ? `The profile's instructions replace developer_instructions in ${file}`
    : undefined;
}

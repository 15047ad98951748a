import type {Launch} from '../runtime.ts';
import {limitsTools, type Hook, type SavedTraits, type Traits} from './traits.ts';

/** The gate is `caco hook EVENT CLI FILE`. It holds a CLI to its profile's tools, and runs the profile's hooks. */
export type GateEvent = 'on_start' | 'before_tool' | 'after_tool';
export type GatedCli = 'claude' | 'codex' | 'pi' | 'other';

/** A CLI that gives up on a hook lets the tool run, so only the gate's own deadlines may count. */
export const GATE_TIMEOUT_SECS = 86_400;
const CLAUDE_TIMEOUT_SECS = 600;

export const CLAUDE_EVENTS = {on_start: 'SessionStart', before_tool: 'PreToolUse', after_tool: 'PostToolUse'} as const;

/** A hook in Claude Code's shape objects only with the exit status 2. */
export type GateHook = Hook & {isClaudes?: true};

/** Claude Code runs the hooks of its own shape by itself. For the others, the gate does. */
export function gateHooks(event: GateEvent, cli: GatedCli, {hooks, claudeHooks}: Traits): GateHook[] {
  const groups = cli === 'claude' ? [] : (claudeHooks[CLAUDE_EVENTS[event]] ?? []);
  const claudes = groups.flatMap(({matcher, hooks: handlers}) =>
    handlers.flatMap(({type, command, timeout = CLAUDE_TIMEOUT_SECS}) =>
      type === 'command' && command ? {command, timeout, matcher, isClaudes: true as const} : [],
    ),
  );
  return [...hooks[event], ...claudes];
}

/** Nothing, if the gate would have no work: it costs a process for each tool call. */
export function gateCommand(
  event: GateEvent,
  cli: GatedCli,
  {hookCommand, traits}: Pick<Launch, 'hookCommand'> & {traits?: SavedTraits | undefined},
): string[] | undefined {
  if (!traits) return undefined;
  const hasWork = gateHooks(event, cli, traits).length > 0 || (event === 'before_tool' && limitsTools(traits));
  return hasWork ? [...hookCommand, event, cli, traits.file] : undefined;
}

import type {Pi} from './api.ts';
import {askHook} from './ask-hook.ts';

/** Puts each shell command before Caco's hook, which holds it to the deny list. */
export function applyDenyList(pi: Pi, hookCommand: readonly string[]): void {
  pi.on('tool_call', async (call, context) => {
    if (call.toolName !== 'bash') return undefined;
    const {permissionDecisionReason: reason} = await askHook(hookCommand, 'PreToolUse', call, context);
    return reason ? {block: true, reason} : undefined;
  });
}

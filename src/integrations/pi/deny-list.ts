import type {Pi} from './api.ts';
import {askHook} from './ask-hook.ts';

/** Puts each shell command before Caco's hook, which holds it to the deny list. A child's edits go there too. */
export function applyDenyList(pi: Pi, hookCommand: readonly string[]): void {
  pi.on('tool_call', async (call, context) => {
    const judged = process.env.CACO_CHILD ? ['bash', 'write', 'edit'] : ['bash'];
    if (!judged.includes(call.toolName)) return undefined;
    const {permissionDecisionReason: reason} = await askHook(hookCommand, 'PreToolUse', call, context);
    return reason ? {block: true, reason} : undefined;
  });
}

import * as z from 'zod';
import * as input from './inputs.ts';

/** Each event takes shell text, or a list of hooks. */
export function spawnHooks() {
  const hook = z.strictObject({
    type: z.literal('command').optional(),
    command: input.longText(),
    timeout: z.number().min(1).max(86_400).optional(),
  });
  const hooks = z.union([input.longText(), z.array(z.union([input.longText(), hook])).max(32)]).optional();
  return z.strictObject({on_start: hooks, before_tool: hooks, after_tool: hooks, on_complete: hooks});
}

import type {Context, Pi} from './api.ts';

/** Another extension may take a prompt for itself, and then no turn follows. */
const TURN_START_MS = 30_000;

/** In RPC mode a status goes into pi's stream of records, in its place among them. */
export function markStream({mode, ui}: Context, status: string): void {
  if (mode === 'rpc') ui.setStatus('caco', status);
}

/** Adds what the stream lacks: that pi is ready, that it has taken a prompt, and that a dialog has closed. */
export function markRpcStream(pi: Pi, hasFirstPrompt: boolean): void {
  let patience: NodeJS.Timeout | undefined;

  pi.on('session_start', ({reason}, context) => {
    if (reason !== 'startup' || !hasFirstPrompt) markStream(context, context.isIdle() ? 'idle' : 'working');
  });
  pi.on('input', (_event, context) => {
    markStream(context, 'working');
    clearTimeout(patience);
    patience = setTimeout(() => context.isIdle() && markStream(context, 'idle'), TURN_START_MS).unref();
  });
  pi.on('ui_prompt_end', (_event, context) => markStream(context, 'answered'));
  pi.on('agent_start', () => clearTimeout(patience));
  pi.on('session_shutdown', () => clearTimeout(patience));
}

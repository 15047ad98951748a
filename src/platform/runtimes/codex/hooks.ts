import {hash} from 'node:crypto';
import {shellCommand} from '../../process/shell-quote.ts';
import {GATE_TIMEOUT_SECS} from '../traits/gate.ts';
import {HOOK_EVENTS} from './report.ts';
import {override} from './toml.ts';

/** Codex's name for the config that `-c` arguments make up. */
const SOURCE = '/<session-flags>/config.toml';

/**
 * The arguments that add Caco's hooks to one launch and trust exactly those. The user's own hooks run beside them, and
 * any that the user has not reviewed stay untrusted.
 */
export function hookArguments(
  hookCommand: readonly string[],
  gates: Record<string, string[] | undefined> = {},
): string[] {
  const handlersOf = (event: string) => {
    const gate = gates[event];
    const relay = handler(hookCommand, event === 'Interrupt' ? 3 : 30);
    return gate ? [relay, handler(gate, GATE_TIMEOUT_SECS)] : [relay];
  };
  const trusted = HOOK_EVENTS.flatMap((event) =>
    handlersOf(event).map((each, index) => [`${SOURCE}:${snakeCase(event)}:${index}:0`, trustIn(event, each)] as const),
  );
  return [
    ...HOOK_EVENTS.flatMap((event) =>
      override(
        `hooks.${event}`,
        handlersOf(event).map((each) => ({hooks: [each]})),
      ),
    ),
    ...override('hooks.state', Object.fromEntries(trusted)),
  ];
}

/** The timeout is part of the hash, so it is not left to a default. Codex allows an `Interrupt` hook 3 seconds at most. */
function handler(command: readonly string[], timeout: number) {
  return {command: shellCommand(command), timeout, type: 'command'};
}

/**
 * Codex knows a hook by the SHA-256 of this JSON, keys in alphabetical order. A version that hashes otherwise asks the
 * operator to review the hooks, so a mismatch is never silent.
 */
function trustIn(event: string, hook: ReturnType<typeof handler>): {trusted_hash: string} {
  const identity = {event_name: snakeCase(event), hooks: [{async: false, ...hook}]};
  return {trusted_hash: `sha256:${hash('sha256', JSON.stringify(identity))}`};
}

function snakeCase(name: string): string {
  return name.replace(/\B[A-Z]/g, '_$&').toLowerCase();
}

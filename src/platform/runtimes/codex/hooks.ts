import {hash} from 'node:crypto';
import {shellCommand} from '../../process/shell-quote.ts';
import {HOOK_EVENTS} from './report.ts';
import {override} from './toml.ts';

/** Codex's name for the config that `-c` arguments make up. */
const SOURCE = '/<session-flags>/config.toml';

/**
 * The arguments that add Caco's hooks to one launch and trust exactly those. The user's own hooks run beside them, and
 * any that the user has not reviewed stay untrusted.
 */
export function hookArguments(hookCommand: readonly string[]): string[] {
  const command = shellCommand(hookCommand);
  const trusted = HOOK_EVENTS.map((event) => [`${SOURCE}:${snakeCase(event)}:0:0`, trustIn(event, command)] as const);
  return [
    ...HOOK_EVENTS.flatMap((event) => override(`hooks.${event}`, [{hooks: [handler(event, command)]}])),
    ...override('hooks.state', Object.fromEntries(trusted)),
  ];
}

/** The timeout is part of the hash, so it is not left to a default. Codex allows an `Interrupt` hook 3 seconds at most. */
function handler(event: string, command: string) {
  return {command, timeout: event === 'Interrupt' ? 3 : 30, type: 'command'};
}

/**
 * Codex knows a hook by the SHA-256 of this JSON, keys in alphabetical order. A version that hashes otherwise asks the
 * operator to review the hooks, so a mismatch is never silent.
 */
function trustIn(event: string, command: string): {trusted_hash: string} {
  const identity = {event_name: snakeCase(event), hooks: [{async: false, ...handler(event, command)}]};
  return {trusted_hash: `sha256:${hash('sha256', JSON.stringify(identity))}`};
}

function snakeCase(name: string): string {
  return name.replace(/\B[A-Z]/g, '_$&').toLowerCase();
}

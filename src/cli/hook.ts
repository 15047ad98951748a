import {text} from 'node:stream/consumers';
import {relayReport} from '../../daemon-client/relay.ts';
import {eventOf} from '../../daemon-client/short-payload.ts';

/** Claude Code and Codex read the same decision. */
const ALLOW = {hookSpecificOutput: {hookEventName: 'PermissionRequest', decision: {behavior: 'allow'}}};

/**
 * `caco hook`: passes the JSON on standard input to the daemon. The agent's CLI reads the output, so there is none
 * unless the daemon allows a permission request. With arguments, it is the gate of the agent's profile instead.
 */
export async function entry([, ...args]: readonly string[]): Promise<void> {
  if (args.length > 0) return (await import('./gate/main.ts')).entry(args);

  let payload: unknown;
  try {
    payload = JSON.parse(await text(process.stdin));
  } catch {
    // Any exit status but 0 would show in the agent's terminal, or block its tool call.
    return;
  }
  const isAllowed = await relayReport(payload);
  if (isAllowed && eventOf(payload) === 'PermissionRequest') console.log(JSON.stringify(ALLOW));
}

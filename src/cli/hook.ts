import {text} from 'node:stream/consumers';
import {relayReport} from '../../daemon-client/relay.ts';

/** `caco hook`: passes the JSON on standard input to the daemon. It prints nothing, since the agent's CLI reads that. */
export async function entry(): Promise<void> {
  let payload: unknown;
  try {
    payload = JSON.parse(await text(process.stdin));
  } catch {
    // Any exit status but 0 would show in the agent's terminal, or block its tool call.
    return;
  }
  await relayReport(payload);
}
